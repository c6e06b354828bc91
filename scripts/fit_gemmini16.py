#!/usr/bin/env python3
"""Fits the free settings of the gemmini16 board to the FireSim layers, and cross-validates the fit."""

import functools
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from validate import Runner, firesim_cases, make_parser, mean_error

FOLDS = 4
# The search starts in the middle of each list.
CHOICES: dict[str, Sequence[float]] = {
    "mapper.host_tiler_cycles": (300, 350, 400, 450, 500, 550, 600, 650, 700),
    "mac_array.min_pass_cycles": (4, 5, 6, 7, 8, 9, 10, 11, 12),
    "mac_array.fold_cycles": (0, 4, 8, 12, 16, 20, 24),
    "dram.bytes_per_cycle": (6, 7, 8, 9, 10, 11, 12, 14, 16),
    "dma.write_request_cycles": (4, 6, 8, 10, 12, 14, 16, 18, 20),
    "dma.page_cycles": (0, 5, 10, 15, 20, 25, 30, 35, 40),
    "cache.miss_cycles": (10, 15, 20, 25, 30, 35, 40, 45, 50),
}

Point = tuple[int, ...]


def settings_of(point: Point) -> list[str]:
    return [f"{key}={values[index]}" for (key, values), index in zip(CHOICES.items(), point, strict=True)]


def descend(error_at: Callable[[Point], float]) -> Point:
    """Moves one setting at a time, for as long as that lowers the error."""
    best = tuple(len(values) // 2 for values in CHOICES.values())
    previous = None
    while best != previous:
        previous = best
        for axis, values in enumerate(CHOICES.values()):
            steps = [index for index in (best[axis], best[axis] - 1, best[axis] + 1) if 0 <= index < len(values)]
            best = min(((*best[:axis], index, *best[axis + 1 :]) for index in steps), key=error_at)
    return best


def main() -> None:
    arguments = make_parser(__doc__).parse_args()
    cases = firesim_cases(arguments.data)
    layers = range(len(cases))
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(arguments.qboard, Path(folder))

        @functools.cache
        def error(point: Point, layer: int) -> float:
            return runner.cycles(cases[layer], "gemmini16", settings_of(point)) / cases[layer].published - 1

        def fit(chosen: Sequence[int]) -> Point:
            return descend(lambda point: mean_error(error(point, layer) for layer in chosen))

        best = fit(layers)
        print(*settings_of(best), sep="\n")
        print(f"mean error {mean_error(error(best, layer) for layer in layers):.1%}", flush=True)
        fits = [fit([layer for layer in layers if layer % FOLDS != fold]) for fold in range(FOLDS)]
        print(f"{FOLDS}-fold cross-validation {mean_error(error(fits[layer % FOLDS], layer) for layer in layers):.1%}")


if __name__ == "__main__":
    main()
