#include "sim/import/onnx/reader.h"

#include <algorithm>
#include <queue>

#include "sim/import/onnx/call.h"
#include "sim/import/onnx/input_shapes.h"

namespace qboard::import {
namespace onnx {
namespace {

/// Before opset 7 these had other meanings. The other operators differed only in attributes, which are refused.
constexpr std::array<std::string_view, 5> changed_in_opset_7{"BatchNormalization", "Dropout", "PRelu", "Tile",
                                                             "Upsample"};

const OperatorTable& operators() {
    static const OperatorTable all = [] {
        OperatorTable table;
        for (const auto family : {attention_operators, constant_operators, elementwise_operators, index_operators,
                                  layout_operators, logic_operators, matrix_operators, quantized_operators,
                                  reduction_operators, sampling_operators, window_operators}) {
            table.merge(family());
        }
        return table;
    }();
    return all;
}

/// Calls `visit` with each name that a node reads, in its branches too, and the node that reads it.
void for_each_read(const Operation& node, const std::function<void(const std::string&, const Operation&)>& visit) {
    for (const std::string& name : node.inputs) visit(name, node);
    for (const auto& [name, attribute] : node.attributes) {
        const auto* branch = std::get_if<std::shared_ptr<const Body>>(&attribute);
        if (branch == nullptr) continue;
        for (const Operation& inner : (*branch)->nodes) for_each_read(inner, visit);
        for (const std::string& output : (*branch)->outputs) visit(output, node);
    }
}

/// The file's order, but with any node that comes too early held back: some tools do not sort.
std::vector<const Operation*> in_order(const std::vector<Operation>& nodes) {
    std::unordered_map<std::string_view, std::size_t> producers;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const std::string& name : nodes[i].outputs) {
            if (!name.empty() && !producers.emplace(name, i).second) refuse("two nodes write '{}'", name);
        }
    }
    std::vector<std::vector<std::size_t>> readers(nodes.size());
    std::vector<std::size_t> awaited(nodes.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for_each_read(nodes[i], [&](const std::string& name, const Operation&) {
            if (const auto producer = producers.find(name); producer != producers.end()) {
                readers[producer->second].push_back(i);
                ++awaited[i];
            }
        });
        if (awaited[i] == 0) ready.push(i);
    }
    std::vector<const Operation*> order;
    while (!ready.empty()) {
        const std::size_t next = ready.top();
        ready.pop();
        order.push_back(&nodes[next]);
        for (const std::size_t reader : readers[next]) {
            if (--awaited[reader] == 0) ready.push(reader);
        }
    }
    if (order.size() < nodes.size()) refuse("its nodes form a cycle");
    return order;
}

void refuse_unsupported(const Body& body) {
    std::set<std::string_view> listed;
    std::string list;
    for (const Operation& node : body.nodes) {
        if (node.type == "If" || operators().contains(node.type) || !listed.insert(node.type).second) continue;
        list += fmt::format("{}{} (node '{}')", list.empty() ? "" : ", ", node.type, node.name);
    }
    if (!list.empty()) refuse("unsupported operators: {}; docs/onnx.md lists the supported ones", list);
}

/// Runs `work`, and says of any refusal what it was about.
template <class Work>
auto concerning(std::string_view kind, const std::string& name, Work work) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        refuse("{} '{}': {}", kind, name, refusal.what());
    }
}

class Reader {
public:
    Reader(const std::filesystem::path& path, const io::Place& place, std::int64_t opset)
        : opset_(opset), emitter_(path.stem().string(), place), loader_(path) {}

    graph::Graph read(const Body& body, const NetworkOptions& options) && {
        refuse_unsupported(body);
        if (body.outputs.empty()) refuse("the model has no outputs");
        for (const std::string& name : body.outputs) ++reads_[name];
        for (const Operation& node : body.nodes) {
            for_each_read(node, [&](const std::string& name, const Operation& reader) {
                if (reader.type != "Shape" && reader.type != "Size") ++reads_[name];
            });
        }
        const std::vector<Shape> shapes = settle_input_shapes(body.inputs, options);
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            concerning("input", body.inputs[i].name, [&] { add_input(body.inputs[i], shapes[i]); });
        }
        translate(body);

        // A leading 1 of an output is the batch only if the inputs have one.
        const bool has_batch =
            std::ranges::any_of(shapes, [](const Shape& shape) { return !shape.empty() && shape[0] == 1; });
        std::vector<graph::Output> outputs;
        for (const std::string& name : body.outputs) {
            outputs.push_back({name, concerning("output", name, [&] { return output_layer(name, has_batch); })});
        }
        return std::move(emitter_.builder).finish(std::move(outputs));
    }

private:
    void add_input(const DeclaredInput& input, const Shape& shape) {
        const Type type = type_numbered(input.type);
        // Such as a key-value cache of length 0, which needs no data.
        if (elements_of(shape) == 0) return bind(input.name, constant(type, shape, {}));
        emitter_.begin_node(input.name);
        graph::Layer layer = emitter_.layer(graph::Input{.holds_indices = !traits_of(type).is_float}, {});
        layer.shape = sample_shape(shape);
        bind(input.name, emitter_.add(std::move(layer), type, shape));
    }

    graph::LayerId output_layer(const std::string& name, bool has_batch) {
        emitter_.begin_node(name);
        Value value = value_named(name);
        if (value.holds_codes()) value = integers_of_codes(emitter_, value);
        return emitter_.view(value, has_batch ? 1 : 0).layer;
    }

    void translate(const Body& body) {
        for (const StoredTensor& stored : body.initializers) {
            bind(stored.name, concerning("initializer", stored.name, [&] { return loader_.load(stored); }));
        }
        for (const Operation* node : in_order(body.nodes)) {
            concerning(node->type + " node", node->name, [&] { translate(*node); });
        }
    }

    void translate(const Operation& node) {
        if (node.outputs.empty()) refuse("it has no output");
        if (opset_ < 7 && std::ranges::count(changed_in_opset_7, node.type) > 0) {
            refuse("opset {} is too old; convert the model to 7 or later with onnx.version_converter", opset_);
        }
        std::vector<std::optional<Value>> inputs(node.inputs.size());
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (!node.inputs[i].empty()) inputs[i] = value_named(node.inputs[i]);
        }
        emitter_.begin_node(node.name);
        Call call(node, std::move(inputs), opset_, emitter_, loader_);
        const Values results = node.type == "If" ? take_branch(call) : operators().at(node.type)(emitter_, call);
        call.refuse_unread();
        for (std::size_t i = 0; i < node.outputs.size(); ++i) {
            const std::string& name = node.outputs[i];
            if (name.empty()) continue;
            if (i < results.size()) {
                bind(name, results[i]);
            } else if (reads_.contains(name)) {
                refuse("its output {}, '{}', is not supported", i + 1, name);
            }
        }
    }

    Values take_branch(Call& call) {
        const bool holds = emitter_.numbers(reshape(call.constant_input(0), {}))[0] != 0;
        call.allow(holds ? "else_branch" : "then_branch");
        const std::shared_ptr<const Body> branch = call.body(holds ? "then_branch" : "else_branch");
        refuse_unsupported(*branch);
        translate(*branch);
        Values results;
        for (const std::string& name : branch->outputs) results.push_back(value_named(name));
        return results;
    }

    void bind(const std::string& name, const Value& value) {
        check_shape(value.shape);
        if (const auto reads = reads_.find(name); reads != reads_.end() && reads->second > 1) emitter_.share(value);
        values_[name] = value;
    }

    const Value& value_named(const std::string& name) const {
        const auto found = values_.find(name);
        if (found == values_.end()) refuse("nothing gives the tensor '{}'", name);
        return found->second;
    }

    std::int64_t opset_;
    Emitter emitter_;
    TensorLoader loader_;
    std::unordered_map<std::string, Value> values_;
    /// How often each tensor's elements are read.
    std::unordered_map<std::string, int> reads_;
};

}  // namespace
}  // namespace onnx

graph::Graph read_onnx(const std::filesystem::path& path, const NetworkOptions& options) {
    const io::Place place = io::place_of(path.string());
    try {
        const onnx::Model model = onnx::parse_model(path);

        return onnx::Reader(path, place, model.opset).read(model.body, options);
    } catch (const onnx::Refusal& refusal) {
        throw io::InputError(place, refusal.what());
    }
}

}  // namespace qboard::import
