"""Folds a deep network's repeated layers, so that its figures stay readable."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from qboard_plot.read.run import Layer
from qboard_plot.text import shorten

MOST_ROWS = 44
_DIGITS = re.compile(r"(\d+)")


@dataclass(frozen=True)
class Group:
    label: str
    layers: list[Layer]


def _pattern(layers: list[Layer]) -> str:
    """The layers' common name, with * for the numbers that differ."""
    columns = zip(*(_DIGITS.split(layer.name) for layer in layers), strict=True)
    return "".join(parts[0] if len(set(parts)) == 1 else "*" for parts in columns)


def repeats(layers: list[Layer]) -> list[Group]:
    """Joins layers that do the same work and whose names differ only in numbers."""
    alike: dict[object, list[Layer]] = {}
    for layer in layers:
        alike.setdefault((tuple(_DIGITS.split(layer.name)[::2]), layer.type, layer.shape, layer.macs), []).append(layer)
    patterns = [_pattern(members) for members in alike.values()]
    uses = Counter(patterns)
    groups = []
    for pattern, members in zip(patterns, alike.values(), strict=True):
        name = shorten(pattern if uses[pattern] == 1 else members[0].name)
        groups.append(Group(f"{name} ×{len(members)}" if len(members) > 1 else name, members))
    return groups


def rows(layers: list[Layer], size: Callable[[Layer], float]) -> list[Group]:
    """At most `MOST_ROWS` groups, in running order, that hold every layer with a size."""
    layers = [layer for layer in layers if size(layer) > 0]
    if len(layers) <= MOST_ROWS:
        return [Group(shorten(layer.name), [layer]) for layer in layers]
    groups = repeats(layers)
    if len(groups) <= MOST_ROWS:
        return groups
    ranked = sorted(range(len(groups)), key=lambda index: -sum(map(size, groups[index].layers)))
    rest = [layer for index in ranked[MOST_ROWS - 1 :] for layer in groups[index].layers]
    return [*(groups[index] for index in sorted(ranked[: MOST_ROWS - 1])), Group(f"{len(rest):,} other layers", rest)]
