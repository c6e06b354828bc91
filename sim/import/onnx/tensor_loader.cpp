#include <algorithm>
#include <charconv>

#include "sim/import/onnx/model.h"
#include "sim/io/elements.h"
#include "sim/io/mapped_file.h"

namespace qboard::import::onnx {
namespace {

template <class Number>
std::vector<Number> decode(const StoredTensor& stored, Type type) {
    using enum io::ElementType::Kind;
    const TypeTraits& traits = traits_of(type);
    const auto* bytes = reinterpret_cast<const std::byte*>(stored.bytes.data());
    std::vector<Number> numbers(elements_of(stored.shape));
    if (traits.bits >= 8) {
        const auto whole = traits.is_signed ? signed_integer : unsigned_integer;
        const auto real = type == Type::bfloat16 ? brain_float : ieee_float;
        io::decode_elements({traits.is_float ? real : whole, static_cast<std::size_t>(traits.bits / 8)}, bytes,
                            numbers);
        return numbers;
    }
    // Two to a byte, the first in the low half.
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const int code = std::to_integer<int>(bytes[i / 2] >> i % 2 * 4) & 15;
        numbers[i] = static_cast<Number>(traits.is_signed && code >= 8 ? code - 16 : code);
    }
    return numbers;
}

std::size_t external_number(const StoredTensor& stored, const std::string& key, std::size_t number) {
    const auto entry = stored.external.find(key);
    if (entry == stored.external.end()) return number;
    const char* end = entry->second.data() + entry->second.size();
    const auto [stop, error] = std::from_chars(entry->second.data(), end, number);
    if (error != std::errc() || stop != end) refuse("its external data has the {} '{}'", key, entry->second);
    return number;
}

}  // namespace

TensorLoader::TensorLoader(const std::filesystem::path& model) : model_(std::filesystem::absolute(model)) {}

Value TensorLoader::load(StoredTensor stored) {
    const Type type = type_numbered(stored.type);
    check_shape(stored.shape);
    const std::int64_t size = elements_of(stored.shape);
    const std::size_t length = (size * traits_of(type).bits + 7) / 8;
    if (!stored.external.empty()) attach_external(stored, length);
    if (stored.bytes.size() != length) {
        refuse("it has {} bytes of data, but {} of shape {} needs {}", stored.bytes.size(), traits_of(type).name,
               to_string(stored.shape), length);
    }
    const auto held = std::make_shared<const StoredTensor>(std::move(stored));
    Elements elements{.make = [held, type] { return decode<double>(*held, type); },
                      .make_floats = [held, type] { return decode<float>(*held, type); },
                      .work = static_cast<double>(size)};
    return {.type = type, .shape = held->shape, .constant = std::make_shared<Elements>(std::move(elements))};
}

void TensorLoader::attach_external(StoredTensor& stored, std::size_t length) {
    const std::string& location = stored.external["location"];
    auto& file = files_[location];
    if (!file) {
        std::error_code error;
        const auto folder = std::filesystem::canonical(model_.parent_path(), error);
        const auto path = std::filesystem::weakly_canonical(folder / location, error);
        if (std::ranges::mismatch(folder, path).in1 != folder.end()) {
            refuse("its external data '{}' lies outside the model's folder; copy it there", location);
        }
        if (!std::filesystem::is_regular_file(path, error)) {
            refuse("its external data '{}' is missing; put that file beside the model", location);
        }
        file = std::make_shared<const io::MappedFile>(path);
    }
    const std::size_t offset = external_number(stored, "offset", 0);
    stored.bytes =
        file->text().substr(std::min(offset, file->text().size()), external_number(stored, "length", length));
    stored.owner = file;
}

}  // namespace qboard::import::onnx
