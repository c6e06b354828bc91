#include "sim/compiler/lowering/inspect.h"

namespace qboard::compiler {

void inspect(Job job, View floats, bool by_row) {
    using Mode = isa::Inspect::Mode;
    const std::span<View> views(&floats, 1);
    const std::int64_t length = floats.axes[1].count;
    Tiling tiling = choose_tiling(job, views, 0, by_row ? 1 : SIZE_MAX);
    const auto pass = [&](Mode mode) {
        for_each_tile(views, tiling.tile, 1, 2, [&] {
            job.emitter.push(isa::Inspect{.input = job.emitter.load(floats, tiling.slots[0].next(), isa::Role::weights),
                                          .rows = count_of(floats, 0, 1),
                                          .columns = count_of(floats, 1, 2),
                                          .mode = mode});
            if (mode == Mode::start_peak) mode = Mode::raise_peak;
        });
    };
    for_each_tile(views, tiling.tile, 0, 1, [&] {
        if (!by_row) return pass(Mode::plain);
        if (tiling.tile[1] == length) return pass(Mode::normalize_rows);
        pass(Mode::start_peak);
        pass(Mode::normalize_by_peak);
    });
}

}  // namespace qboard::compiler
