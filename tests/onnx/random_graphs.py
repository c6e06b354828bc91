"""Seeded random ONNX graphs with open axes, integers, truth values, NaN, infinities and exact ties."""

from dataclasses import dataclass

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from peers import run_whole

# Few values, all exact in binary32, so that comparisons meet ties.
FLOATS = [-2, -1, -0.5, 0, 0, 0.25, 0.5, 1, 1, 2, 3]
SPECIAL = [np.nan, np.inf, -np.inf]
INTEGERS = [-3, -1, 0, 0, 1, 1, 2, 5, 109]
LARGE = [4097, 2**24 - 1, 2**24 + 1, 1_700_000_001, -1_700_000_000]
ERRORS = onnxruntime.capi.onnxruntime_pybind11_state


@dataclass
class Tensor:
    name: str
    value: np.ndarray
    # No rounding has touched it, so both sides must agree on how it compares.
    is_exact: bool = True
    # No float arithmetic leads to it, so it must be exact in any format.
    is_logical: bool = True
    reads_inputs: bool = True


class RandomGraph:
    """Grows node by node. onnxruntime gives each node's value, and a node that it rejects is left out."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.nodes, self.constants, self.declared, self.inputs, self.tensors = [], [], [], {}, []
        self.has_special, self.has_large = self.chance(0.4), self.chance(0.15)
        shape = [self.choose([1, 2, 3, 4, 5]) for _ in range(self.choose([1, 2, 2, 3, 3]))]
        sizes = [self.choose([size, f"size{axis}", f"size{axis}", None]) for axis, size in enumerate(shape)]
        for number in range(self.choose([1, 2, 2, 3])):
            kind = self.choose([np.float32, np.float32, np.float32, np.int64, np.int64, np.int32, np.bool_, np.uint8])
            name, value = f"x{number}", self.values(kind, shape)
            self.declared.append(helper.make_tensor_value_info(name, self.type_of(value), sizes))
            self.inputs[name] = value
            self.tensors.append(Tensor(name, value))
        steps = [self.compare, self.select, self.select, self.combine, self.combine, self.function, self.reduce]
        steps += [self.move, self.move, self.cast, self.multiply, self.use_size, self.slide, self.stretch]
        wanted = len(self.inputs) + self.choose([2, 4, 6, 9])
        while len(self.tensors) < wanted:
            self.choose(steps)(self.recent())

    def model(self, outputs):
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self.nodes, "random", self.declared, results, self.constants)
        return helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)])

    def chance(self, share):
        return self.random.random() < share

    def choose(self, items):
        return items[self.random.integers(len(items))]

    def recent(self):
        return self.choose(self.tensors[-2:] if self.chance(0.6) else self.tensors)

    def axis_of(self, x):
        return int(self.random.integers(max(x.value.ndim, 1)))

    @staticmethod
    def type_of(value):
        return helper.np_dtype_to_tensor_dtype(value.dtype)

    def values(self, kind, shape):
        pool = {"f": FLOATS + SPECIAL * self.has_special, "i": INTEGERS + LARGE * self.has_large, "u": [0, 1, 2, 255]}
        return np.asarray(self.random.choice(pool.get(np.dtype(kind).kind, [0, 1]), shape)).astype(kind)

    def constant(self, value):
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return Tensor(self.constants[-1].name, np.asarray(value), reads_inputs=False)

    def partner(self, x):
        """An operand of the same type: another tensor, a number, or a row."""
        if self.chance(0.6):
            return self.choose([other for other in self.tensors if other.value.dtype == x.value.dtype])
        return self.constant(self.values(x.value.dtype, self.choose([(), (), x.value.shape[-1:]])))

    def add(self, operator, *operands, rounds=False, computes=False, **attributes):
        if None in operands:
            return None
        name = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, [each.name for each in operands], [name], **attributes))
        try:
            value = np.asarray(run_whole(self.model([name]), self.inputs)[0])
        except (
            ERRORS.Fail,
            ERRORS.InvalidArgument,
            ERRORS.InvalidGraph,
            ERRORS.NotImplemented,
            ERRORS.RuntimeException,
        ):
            value = np.zeros(0)
        if not 0 < value.size <= 1000 or value.ndim > 5:
            self.nodes.pop()
            return None
        is_float = value.dtype.kind == "f"
        finite = value[np.isfinite(value)].astype(np.float64) * 1024
        is_short = not is_float or bool(np.all((finite == np.round(finite)) & (np.abs(finite) < 2**20)))
        is_exact = is_short and not rounds and all(each.is_exact for each in operands)
        is_logical = not (is_float and (rounds or computes)) and all(each.is_logical for each in operands)
        self.tensors.append(Tensor(name, value, is_exact, is_logical, any(each.reads_inputs for each in operands)))
        return self.tensors[-1]

    def compare(self, x):
        if x.value.dtype == np.bool_:
            operator = self.choose(["And", "Or", "Xor", "Not", "Equal"])
            return self.add(operator, x) if operator == "Not" else self.add(operator, x, self.partner(x))
        if self.chance(0.15):
            return self.add("IsNaN", x)
        other = self.partner(x)
        if not (x.is_exact and other.is_exact):
            return None
        operator = self.choose(["Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual"])
        return self.add(operator, *self.choose([(x, other), (other, x)]))

    def select(self, x):
        truths = [each for each in self.tensors if each.value.dtype == np.bool_]
        truth = self.choose(truths) if truths and self.chance(0.5) else self.compare(self.recent())
        other = self.partner(x)
        if x.value.dtype == np.float32 and self.chance(0.3):
            other = self.constant(np.float32(self.choose([*SPECIAL, -np.inf, np.finfo(np.float32).min, -1e9])))
        result = self.add("Where", truth, *self.choose([(x, other), (other, x)]))
        if result and self.chance(0.3):
            self.add("Softmax", result, axis=self.axis_of(result), rounds=True)

    def combine(self, x):
        operator, other = self.choose(["Add", "Sub", "Mul", "Max", "Min", "Div"]), self.partner(x)
        if operator == "Div":
            # qboard keeps no sign on a zero, and onnxruntime's integer division by zero is an error.
            if x.value.dtype == np.float32 and other.is_exact:
                self.add("Div", x, self.add("Abs", other, computes=True), rounds=True)
        elif operator in ("Max", "Min") or self.is_tame(x, other):
            self.add(operator, *self.choose([(x, other), (other, x)]), computes=True)

    @staticmethod
    def is_tame(*tensors):
        """Sums of huge floats depend on their order, and so do their overflows."""
        floats = [each.value for each in tensors if each.value.dtype.kind == "f"]
        return all(np.all(np.abs(value[np.isfinite(value)]) < 1e4) for value in floats)

    def function(self, x):
        operator = self.choose(["Relu", "Neg", "Abs", "Clip", "LeakyRelu", "Sigmoid", "Tanh", "Sqrt", "Softmax"])
        if operator == "Clip":
            low, high = (self.constant(np.asarray(bound, x.value.dtype)) for bound in (self.choose([0, 1]), 2))
            self.add("Clip", x, low, high, computes=True)
        elif operator == "Softmax":
            self.add("Softmax", x, axis=self.axis_of(x), rounds=True)
        elif operator != "Sqrt" or x.is_exact:
            self.add(operator, x, computes=True, rounds=operator not in ("Relu", "Neg", "Abs"))

    def reduce(self, x):
        operator, axis = self.choose(["ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "CumSum"]), self.axis_of(x)
        if operator in ("ReduceMax", "ReduceMin"):
            # onnxruntime's result depends on where in the row a NaN lies.
            if x.value.dtype.kind != "f" or not np.isnan(x.value).any():
                self.add(operator, x, self.constant([axis]), keepdims=self.choose([0, 1]), computes=True)
        elif not self.is_tame(x):
            return
        elif operator == "CumSum":
            flags = {name: self.choose([0, 1]) for name in ("exclusive", "reverse")}
            self.add("CumSum", x, self.constant(axis), computes=True, **flags)
        elif operator == "ReduceSum" or x.value.dtype.kind == "f":
            rounds = operator == "ReduceMean"
            self.add(operator, x, self.constant([axis]), keepdims=self.choose([0, 1]), computes=True, rounds=rounds)

    def move(self, x):
        axis, kind = self.axis_of(x), self.random.integers(8)
        if kind == 0 and x.value.ndim > 1:
            self.add("Transpose", x, perm=self.random.permutation(x.value.ndim).tolist())
        elif kind == 1:
            self.add("Reshape", x, self.constant(self.choose([[0, -1], [-1], [-1, 2], [1, -1], [0, 1, -1], [2, -1]])))
        elif kind == 2:
            start, end, step = self.choose([(0, 2, 1), (0, 3, 1), (1, 2**62, 1), (0, 2**62, 2), (-1, -(2**62), -1)])
            self.add("Slice", x, *(self.constant([each]) for each in (start, end, axis, step)))
        elif kind == 3:
            self.add("Concat", x, self.partner(x), axis=axis)
        elif kind == 4:
            self.add("Gather", x, self.constant(self.choose([0, -1, [0, 0], [1, 0]])), axis=axis)
        elif kind == 5:
            self.add("Unsqueeze", x, self.constant([axis]))
        elif kind == 6:
            filler = self.constant(self.values(x.value.dtype, ()))
            self.add("Pad", x, self.constant([1, self.choose([0, 1])]), filler, self.constant([axis]))
        elif x.value.ndim > 1:
            self.add("Trilu", x, upper=self.choose([0, 1]))

    def cast(self, x):
        wide = [TensorProto.BOOL, TensorProto.FLOAT] + [TensorProto.INT64] * (x.value.dtype.kind != "f")
        if x.is_exact:
            self.add("Cast", x, to=self.choose(wide))

    def multiply(self, x):
        if x.value.dtype != np.float32 or x.value.ndim < 2 or not self.is_tame(x):
            return
        other = self.constant(np.float32(self.random.choice(FLOATS, (x.value.shape[-1], self.choose([1, 3])))))
        if self.chance(0.5):
            other = self.add("Transpose", x, perm=[*range(x.value.ndim - 2), x.value.ndim - 1, x.value.ndim - 2])
        self.add("MatMul", x, other, computes=True)

    def slide(self, x):
        if x.value.dtype != np.float32 or x.value.ndim != 3 or not self.is_tame(x):
            return
        kernel, operator = self.choose([1, 2, 3]), self.choose(["Conv", "MaxPool", "AveragePool"])
        kernel = min(kernel, x.value.shape[2] + 1)
        window = {"kernel_shape": [kernel], "strides": [self.choose([1, 2])], "pads": [kernel // 2, 0]}
        if operator == "Conv":
            weights = self.constant(np.float32(self.random.choice(FLOATS, (2, x.value.shape[1], kernel))))
            self.add("Conv", x, weights, computes=True, **window)
        elif operator == "AveragePool":
            self.add(operator, x, rounds=True, **window)
        # onnxruntime's maximum starts from the lowest float, and keeps or drops NaN by its position.
        elif np.all(x.value > -np.inf):
            self.add(operator, x, computes=True, **window)

    def stretch(self, x):
        counts = np.ones(x.value.ndim, np.int64)
        if x.value.ndim == 0:
            return
        counts[self.axis_of(x)] = 2
        kind = self.random.integers(3)
        if kind == 0:
            self.add("Tile", x, self.constant(counts))
        elif kind == 1:
            self.add("Expand", x, self.constant(self.choose([counts, [2, *x.value.shape]])))
        else:
            scales = np.float32(np.where(counts == 2, self.choose([2, 1 / 3, 0.6, 1.2, 1.5]), 1))
            rounding = self.choose(["floor", "ceil", "round_prefer_floor", "round_prefer_ceil"])
            self.add("Resize", x, self.constant(np.float32([])), self.constant(scales), nearest_mode=rounding)

    def use_size(self, x):
        """Brings an axis's size, or the positions along it, into the arithmetic."""
        if x.value.ndim == 0 or x.value.dtype.kind not in "fi" or not self.is_tame(x):
            return
        kept, axis = len(self.tensors), self.axis_of(x)
        size = self.add("Gather", self.add("Shape", x), self.constant(axis))
        if self.chance(0.5):
            column = [-1] + [1] * (x.value.ndim - 1 - axis)
            size = self.add(
                "Reshape", self.add("Range", self.constant(0), size, self.constant(1)), self.constant(column)
            )
        size = self.add("Cast", size, to=self.type_of(x.value))
        del self.tensors[kept:]
        self.add(self.choose(["Add", "Mul"]), x, size, computes=True)
