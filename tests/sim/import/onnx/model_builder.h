#pragma once

#include <onnx.pb.h>

#include <map>
#include <variant>

#include "sim/import/onnx/reader.h"
#include "tests/support/files.h"

namespace qboard::test {

/// Writes a small ONNX model, node by node. Tensors are known by the names that these functions return.
class ModelBuilder {
public:
    using Integers = std::vector<std::int64_t>;
    using Attributes = std::map<std::string, std::variant<int, float, std::string, Integers>>;

    explicit ModelBuilder(int opset = 13) { model.add_opset_import()->set_version(opset); }

    /// A size that is not a number is a symbol.
    std::string input(const std::string& name, const std::vector<std::variant<int, std::string>>& sizes,
                      int type = onnx::TensorProto::FLOAT) {
        auto& declared = *model.mutable_graph()->add_input();
        declared.set_name(name);
        auto& tensor = *declared.mutable_type()->mutable_tensor_type();
        tensor.set_elem_type(type);
        for (const auto& size : sizes) {
            auto& dimension = *tensor.mutable_shape()->add_dim();
            size.index() == 0 ? dimension.set_dim_value(std::get<0>(size)) : dimension.set_dim_param(std::get<1>(size));
        }
        return name;
    }

    onnx::TensorProto& tensor(int type, const Integers& shape) {
        auto& stored = *model.mutable_graph()->add_initializer();
        stored.set_name("c" + std::to_string(model.graph().initializer_size()));
        stored.set_data_type(type);
        stored.mutable_dims()->Add(shape.begin(), shape.end());
        return stored;
    }
    std::string floats(const Integers& shape, const std::vector<float>& values) {
        auto& stored = tensor(onnx::TensorProto::FLOAT, shape);
        stored.set_raw_data(values.data(), values.size() * sizeof(float));
        return stored.name();
    }
    std::string number(float value) { return floats({}, {value}); }
    std::string list(const Integers& values) {
        auto& stored = tensor(onnx::TensorProto::INT64, {std::ssize(values)});
        stored.mutable_int64_data()->Add(values.begin(), values.end());
        return stored.name();
    }
    std::string codes(const Integers& shape, const std::vector<int>& values, int type = onnx::TensorProto::INT8) {
        auto& stored = tensor(type, shape);
        stored.mutable_int32_data()->Add(values.begin(), values.end());
        return stored.name();
    }

    /// Its output is named TYPE and its position, such as `Relu0`.
    std::string node(const std::string& type, const std::vector<std::string>& inputs,
                     const Attributes& attributes = {}) {
        last_ = type + std::to_string(model.graph().node_size());
        auto& added = *model.mutable_graph()->add_node();
        added.set_op_type(type);
        added.add_output(last_);
        for (const std::string& name : inputs) added.add_input(name);
        for (const auto& [name, value] : attributes) {
            using Proto = onnx::AttributeProto;
            Proto& attribute = *added.add_attribute();
            attribute.set_name(name);
            attribute.set_type(std::array{Proto::INT, Proto::FLOAT, Proto::STRING, Proto::INTS}[value.index()]);
            if (const auto* whole = std::get_if<int>(&value)) attribute.set_i(*whole);
            if (const auto* real = std::get_if<float>(&value)) attribute.set_f(*real);
            if (const auto* text = std::get_if<std::string>(&value)) attribute.set_s(*text);
            if (const auto* all = std::get_if<Integers>(&value))
                attribute.mutable_ints()->Add(all->begin(), all->end());
        }
        return last_;
    }

    /// The model so far, with the last node's output as one more of its own.
    onnx::ModelProto finished() const {
        onnx::ModelProto whole = model;
        whole.mutable_graph()->add_output()->set_name(last_);
        return whole;
    }
    graph::Graph read(const import::NetworkOptions& options = {}) const {
        return import::read_onnx(folder.write("model.onnx", finished().SerializeAsString()), options);
    }

    onnx::ModelProto model;
    ScratchFolder folder;

private:
    std::string last_;
};

}  // namespace qboard::test
