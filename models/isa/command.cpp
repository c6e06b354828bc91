#include "models/isa/command.h"

#include <fmt/core.h>

namespace qboard::isa {
namespace {

std::string label_of(Queue queue, std::string_view units::UnitInfo::*label, std::string_view gap) {
    std::string text = fmt::format("queue {}", queue);
    units::for_each_unit([&](const units::UnitInfo& unit) {
        if (queue < unit.queue || queue >= unit.queue + unit.channels) return;
        text =
            unit.channels == 1 ? std::string(unit.*label) : fmt::format("{}{}{}", unit.*label, gap, queue - unit.queue);
    });
    return text;
}

}  // namespace

const units::UnitInfo& unit_for(const Operation& operation) {
    return *std::visit([]<class Kind>(const Kind& /*command*/) { return &info_of<Kind>; }, operation);
}

Opcode opcode_of(const Operation& operation) {
    return std::visit([]<class Kind>(const Kind& /*command*/) { return Kind::opcode; }, operation);
}

std::string queue_name(Queue queue) { return label_of(queue, &units::UnitInfo::name, ""); }

std::string queue_title(Queue queue) { return label_of(queue, &units::UnitInfo::title, " "); }

}  // namespace qboard::isa
