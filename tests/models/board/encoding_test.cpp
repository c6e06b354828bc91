#include "models/isa/encoding.h"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "models/board/register_fields.h"
#include "tests/support/catch.h"
#include "tests/support/commands.h"
#include "tests/support/files.h"

namespace qboard::isa {
namespace {

using namespace test;

/// The rows that the manual must have for some types, and for the types within them.
class Manual {
public:
    std::set<std::string> rows;

    /// Returns the type's name.
    template <class Type>
    std::string add(const Type& value) {
        if constexpr (HasFields<Type>) {
            std::string fields;
            for_each_field(value, [&](std::string_view name, const auto& field, std::size_t offset) {
                fields += fmt::format("{}{} `{}` {}", fields.empty() ? "" : ", ", offset, name, add(field));
            });
            rows.insert(fmt::format("| {} | {} | {} |", bare(Fields<Type>::type_name), sizeof value, fields));
            return bare(Fields<Type>::type_name);
        } else if constexpr (std::is_enum_v<Type>) {
            std::string values;
            std::string_view names = Choices<Type>::names;
            for (const Type each : Choices<Type>::values) {
                values += fmt::format("{}{} {}", values.empty() ? "" : ", ", static_cast<int>(each), take_name(names));
            }
            rows.insert(fmt::format("| {} | {} |", bare(Choices<Type>::type_name), values));
            return bare(Choices<Type>::type_name);
        } else if constexpr (std::is_same_v<Type, bool>) {
            return "bool";
        } else if constexpr (std::is_scalar_v<Type>) {
            const char kind = std::is_floating_point_v<Type> ? 'f' : std::is_signed_v<Type> ? 'i' : 'u';
            return fmt::format("{}{}", kind, 8 * sizeof value);
        } else {
            return fmt::format("{}[{}]", add(value[0]), value.size());
        }
    }

private:
    static std::string bare(std::string_view type) { return std::string(type.substr(type.rfind(':') + 1)); }
};

TEST_CASE("the manual gives every field of the encoding") {
    Manual manual;
    const auto add_operation = [&]<class Kind>(const Kind& operation) {
        if constexpr (HasFields<Kind>) {
            manual.rows.insert(
                fmt::format("| {} | {} |", static_cast<int>(encode({operation})[1]), manual.add(operation)));
        }
    };
    [&]<class... Kind>(const std::variant<Kind...>& /*any*/) { (add_operation(Kind{}), ...); }(Operation{});
    manual.add(RecordHeader{});
    manual.add(numeric::Selection{});
    manual.add(board::registers::Counters{});

    std::ifstream file(source_path("docs/encoding.md"));
    for (std::string line; std::getline(file, line);) {
        std::erase_if(manual.rows, [&](const std::string& row) { return line.starts_with(row); });
    }
    std::string missing;
    for (const std::string& row : manual.rows) missing += row + '\n';
    INFO(missing);
    CHECK(missing.empty());
}

TEST_CASE("a record that is written by hand from the manual is the command's") {
    Record record{};
    // Loads 300 bytes from address 2 to scratchpad address 7, on channel 1, once the vector unit has done 9 commands.
    for (const auto& [offset, value] :
         {std::pair{0, 1}, {1, 1},    {2, 5},   {4, 3},   {20, 9},  {67, 8},  {68, 1},  {80, 16}, {88, 7},  {92, 44},
          {93, 1},         {104, 44}, {105, 1}, {108, 1}, {112, 1}, {120, 1}, {136, 1}, {152, 1}, {168, 1}, {184, 1}}) {
        record[offset] = static_cast<std::byte>(value);
    }
    CHECK(encode(command(load(2, 7, 300), first_dma_queue + 1, 3, {{vector_queue, 9}})) == record);
    const Command decoded = decode(record).value();
    CHECK(decoded.waits_for[vector_queue] == 9);
    CHECK(home_range(std::get<Transfer>(decoded.operation)).size == 300);
    CHECK(!decode(Record{std::byte{1}}));
    CHECK_THROWS_WITH(decode(Record{}), Mentions("version 0"));
}

}  // namespace
}  // namespace qboard::isa
