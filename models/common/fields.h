#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

// How plain structs become bytes: little-endian, each field at its natural alignment as in C, and zeros between.
namespace qboard::isa {

template <class Struct>
struct Fields;

template <class Enum>
struct Choices;

/// Names every field of a struct, in order. It stops compiling when the struct gains or loses one.
#define QBOARD_FIELDS(Struct, ...)                              \
    template <>                                                 \
    struct Fields<Struct> {                                     \
        static constexpr std::string_view type_name = #Struct;  \
        static constexpr std::string_view names = #__VA_ARGS__; \
        static auto of(auto& value) {                           \
            auto& [__VA_ARGS__] = value;                        \
            return std::tie(__VA_ARGS__);                       \
        }                                                       \
    }

/// Names every value of an enumeration.
#define QBOARD_CHOICES(Enum, ...)                               \
    template <>                                                 \
    struct Choices<Enum> {                                      \
        using enum Enum;                                        \
        static constexpr std::string_view type_name = #Enum;    \
        static constexpr std::string_view names = #__VA_ARGS__; \
        static constexpr std::array values{__VA_ARGS__};        \
    }

template <class Type>
concept HasFields = requires {
    Fields<std::remove_const_t<Type>>::names;
};

/// Takes the first name off a list that has commas between.
constexpr std::string_view take_name(std::string_view& names) {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 2, names.size()));
    return name;
}

/// Calls `visit(name, field, offset)` for each of a struct's own fields.
template <HasFields Struct, class Visit>
void for_each_field(Struct& value, Visit&& visit) {
    using Description = Fields<std::remove_const_t<Struct>>;
    std::string_view names = Description::names;
    const auto offset_of = [&](const auto& field) -> std::size_t {
        return reinterpret_cast<const std::byte*>(&field) - reinterpret_cast<const std::byte*>(&value);
    };
    std::apply([&](auto&... field) { (visit(take_name(names), field, offset_of(field)), ...); },
               Description::of(value));
}

/// Calls `visit(name, part, offset)` for every number and struct within `value`, inner ones first, and for itself.
template <class Type, class Visit>
void for_each_part(Type& value, Visit&& visit, std::string_view name = {}, std::size_t offset = 0) {
    if constexpr (HasFields<Type>) {
        for_each_field(value, [&](std::string_view inner, auto& field, std::size_t at) {
            for_each_part(field, visit, inner, offset + at);
        });
    } else if constexpr (!std::is_scalar_v<Type>) {
        for (std::size_t i = 0; i < value.size(); ++i)
            for_each_part(value[i], visit, name, offset + i * sizeof value[i]);
    }
    visit(name, value, offset);
}

template <class Type>
void pack(const Type& value, std::span<std::byte> bytes) {
    std::ranges::fill(bytes.first(sizeof value), std::byte{});
    for_each_part(value, [&]<class Part>(std::string_view /*name*/, const Part& part, std::size_t offset) {
        if constexpr (std::is_scalar_v<Part>) std::memcpy(&bytes[offset], &part, sizeof part);
    });
}

}  // namespace qboard::isa
