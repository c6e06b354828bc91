#include "sim/compiler/layout/parts.h"

#include <algorithm>
#include <span>
#include <utility>

#include "sim/compiler/rounding.h"

namespace qboard::compiler {
namespace {

/// The indices that one unit of the first digit spans.
std::int64_t inner_count(std::span<const Digit> digits) {
    std::int64_t count = 1;
    for (const Digit& digit : digits.subspan(1)) count *= digit.count;
    return count;
}

void join_digits(std::vector<Digit>& digits) {
    for (std::size_t index = digits.size(); index-- > 1;) {
        Digit& outer = digits[index - 1];
        const Digit inner = digits[index];
        if (inner.count > 1 && outer.stride != inner.count * inner.stride) continue;
        if (inner.count > 1) outer = {outer.count * inner.count, inner.stride};
        digits.erase(digits.begin() + index);
    }
}

/// Moves whatever is the same for all of a map's positions into `offset`, so that equal maps look equal.
void simplify(AxisMap& map, std::int64_t& offset) {
    std::vector<Digit>& digits = map.digits;
    while (digits.size() > 1 && map.step % digits.back().count == 0) {
        offset += map.origin % digits.back().count * digits.back().stride;
        map.origin /= digits.back().count;
        map.step /= digits.back().count;
        digits.pop_back();
    }
    const std::int64_t positions = map.end - map.begin;
    while (true) {
        const std::int64_t inner = inner_count(digits);
        offset += map.origin / inner * digits[0].stride;
        map.origin %= inner;
        digits[0].count = (map.origin + (positions - 1) * map.step) / inner + 1;
        if (digits.size() == 1 || digits[0].count > 1) break;
        digits.erase(digits.begin());
    }
    if (digits.size() > 1) return;
    digits[0] = {positions, positions > 1 ? digits[0].stride * map.step : 0};
    map.step = 1;
}

/// Whether the positions run through every value of every digit, in order.
bool counts_through(const AxisMap& map) {
    return map.origin == 0 && map.step == 1 && map.digits[0].count * inner_count(map.digits) == map.end - map.begin;
}

/// Neighbouring axes as one. The part must be a single run of it.
std::optional<AxisMap> merged(std::span<const AxisMap> maps, std::span<const std::int64_t> sizes) {
    AxisMap result = maps[0];
    for (std::size_t axis = 1; axis < maps.size(); ++axis) {
        const AxisMap& inner = maps[axis];
        const std::int64_t start = result.begin * sizes[axis];
        if (result.end - result.begin == 1) {
            result = {start + inner.begin, start + inner.end, inner.origin, inner.step, inner.digits};
        } else if (sizes[axis] > 1) {
            if (!counts_through(result) || !counts_through(inner) || inner.end - inner.begin != sizes[axis]) {
                return std::nullopt;
            }
            result.begin = start;
            result.end *= sizes[axis];
            result.digits.insert(result.digits.end(), inner.digits.begin(), inner.digits.end());
            join_digits(result.digits);
        }
    }
    return result;
}

/// Takes an innermost axis of this size off `map`, and returns it.
std::optional<AxisMap> split_off(AxisMap& map, std::int64_t size) {
    const std::int64_t outer = map.begin / size;
    if ((map.end - 1) / size == outer) {
        AxisMap inner = std::exchange(map, {outer, outer + 1});
        inner.begin -= outer * size;
        inner.end -= outer * size;
        return inner;
    }
    if (size == 1) return AxisMap{};
    if (!counts_through(map) || map.begin % size != 0 || map.end % size != 0) return std::nullopt;
    AxisMap inner{.end = size, .digits = {}};
    for (std::int64_t left = size; left > 1; left /= inner.digits[0].count) {
        Digit& last = map.digits.back();
        const std::int64_t taken = std::min(left, last.count);
        if (left % taken != 0 || last.count % taken != 0) return std::nullopt;
        inner.digits.insert(inner.digits.begin(), {taken, last.stride});
        last = {last.count / taken, last.stride * taken};
        if (last.count == 1) map.digits.pop_back();
    }
    map.begin /= size;
    map.end /= size;
    return inner;
}

/// Goes through the shortest runs of axes that hold the same elements in both shapes, merging and then splitting each.
bool reshape_part(Part& part, const graph::Shape& from, const graph::Shape& to) {
    const std::vector<AxisMap> maps = std::exchange(part.axes, std::vector<AxisMap>(to.size() + 1));
    part.axes[0] = maps[0];
    for (std::size_t source = 0, target = 0; source < from.size() && target < to.size();) {
        const std::size_t first_source = source;
        const std::size_t first_target = target;
        for (std::int64_t had = from[source++], made = to[target++]; had != made;) {
            if (had < made) {
                had *= from[source++];
            } else {
                made *= to[target++];
            }
        }
        const std::size_t count = source - first_source;
        std::optional<AxisMap> run =
            merged(std::span(maps).subspan(first_source + 1, count), std::span(from).subspan(first_source, count));
        if (!run) return false;
        for (std::size_t axis = target - 1; axis > first_target; --axis) {
            const std::optional<AxisMap> inner = split_off(*run, to[axis]);
            if (!inner) return false;
            part.axes[axis + 1] = *inner;
        }
        part.axes[first_target + 1] = *run;
    }
    return true;
}

}  // namespace

Interval offsets_of(const AxisMap& map, std::int64_t first, std::int64_t count) {
    const std::int64_t begin = std::max(first, map.begin);
    const std::int64_t end = std::min(first + count, map.end);
    if (begin >= end) return {};
    std::int64_t lowest = map.origin + (begin - map.begin) * map.step;
    std::int64_t highest = map.origin + (end - 1 - map.begin) * map.step;
    Interval offsets{0, 1};
    for (std::span<const Digit> digits = map.digits; !digits.empty(); digits = digits.subspan(1)) {
        const std::int64_t inner = inner_count(digits);
        offsets.low += lowest / inner * digits[0].stride;
        offsets.high += highest / inner * digits[0].stride;
        // Once a digit changes, those below it may take any value.
        const bool changes = lowest / inner != highest / inner;
        lowest = changes ? 0 : lowest % inner;
        highest = changes ? inner - 1 : highest % inner;
    }
    return offsets;
}

Parts slice_parts(Parts parts, std::size_t axis, std::int64_t first, std::int64_t count, std::int64_t step) {
    const auto first_from = [&](std::int64_t position) {
        return position <= first ? 0 : std::min(count, ceil_div(position - first, step));
    };
    for (Part& part : parts) {
        AxisMap& map = part.axes[axis];
        const std::int64_t begin = first_from(map.begin);
        map.end = first_from(map.end);
        if (begin < map.end) {
            map.origin += (first + begin * step - map.begin) * map.step;
            map.step *= step;
        }
        map.begin = begin;
        if (begin < map.end) simplify(map, part.offset);
    }
    std::erase_if(parts, [&](const Part& part) { return part.axes[axis].begin >= part.axes[axis].end; });
    return parts;
}

Parts transpose_parts(Parts parts, const std::vector<std::size_t>& order) {
    for (Part& part : parts) {
        const std::vector<AxisMap> maps = part.axes;
        std::ranges::transform(order, part.axes.begin(), [&](std::size_t axis) { return maps[axis]; });
    }
    return parts;
}

std::optional<Parts> repeat_parts(Parts parts, std::size_t axis, std::int64_t times) {
    for (Part& part : parts) {
        AxisMap& map = part.axes[axis];
        if (map.step != 1) return std::nullopt;
        for (std::int64_t* position : {&map.begin, &map.end, &map.origin}) *position *= times;
        map.digits.push_back({times, 0});
        join_digits(map.digits);
        simplify(map, part.offset);
    }
    return parts;
}

std::optional<Parts> reshape_parts(const Parts& parts, const graph::Shape& from, const graph::Shape& to) {
    Parts result = parts;
    for (Part& part : result) {
        if (!reshape_part(part, from, to)) return std::nullopt;
    }
    return result;
}

}  // namespace qboard::compiler
