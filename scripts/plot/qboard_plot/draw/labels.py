"""Labels that keep clear of each other. They need a figure whose layout is frozen."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from qboard_plot.arrays import Floats
from qboard_plot.draw.style import MUTED, SMALL

_DISTANCES_POINTS = (10, 18, 28, 42)
_BACKING = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5}
_ANGLES = np.radians([225, 270, 180, 315, 135, 0, 90, 45])
_DIRECTIONS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)].round(3)


def label_points(axes: Axes, labels: Sequence[tuple[str, float, float]], avoid: Floats, keep_all: bool = False) -> None:
    """Gives each label in turn the nearest place that covers no label, no leader line and no point in `avoid`.

    A label without such a place is left out, or with `keep_all` takes the least crowded one.
    """
    pixels = axes.figure.dpi / 72
    dots = axes.transData.transform(avoid)
    taken = [legend.get_window_extent()] if (legend := axes.get_legend()) else []
    for written in axes.texts:
        extent = written.get_window_extent()
        if written.get_rotation():  # a slanted text fills only the diagonal of its box
            dots = np.vstack([dots, np.linspace(extent.min, extent.max, 30)])
        else:
            taken.append(extent)
    for text, x, y in labels:
        probe = axes.text(x, y, text, fontsize=SMALL)
        half = np.array(probe.get_window_extent().size) / 2
        probe.remove()
        anchor = axes.transData.transform((x, y))
        nearby = dots[(abs(dots - anchor) < 2 * half + 50 * pixels).all(axis=1)]
        places = []
        for distance, direction in product(_DISTANCES_POINTS, _DIRECTIONS):
            centre = anchor + direction * distance * pixels + np.sign(direction) * half
            box = Bbox([centre - half, centre + half]).padded(1.5 * pixels)
            leader = np.linspace(anchor, anchor + direction * distance * pixels, 12)
            clashes = box.count_overlaps(taken) + sum(other.count_contains(leader) for other in taken)
            clashes += not (axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max))
            crowding = len(dots) * clashes + box.padded(2 * pixels).count_contains(nearby)
            places.append((crowding, box, leader))
            if not crowding:
                break
        crowding, box, leader = min(places, key=lambda place: place[0])
        if crowding and not keep_all:
            continue
        taken.append(box)
        dots = np.vstack([dots, leader])
        to_data = axes.transData.inverted().transform
        middle = to_data(box.get_points().mean(axis=0))
        axes.text(middle[0], middle[1], text, ha="center", va="center", fontsize=SMALL, bbox=_BACKING)
        axes.add_artist(Line2D(*to_data(leader[[0, -1]]).T, color=MUTED, linewidth=0.5))


def spaced(positions: Sequence[float], priorities: Sequence[float], gap: float) -> list[int]:
    """The indices of positions at least `gap` apart, taken by falling priority."""
    chosen: list[int] = []
    for index in sorted(range(len(positions)), key=lambda index: -priorities[index]):
        if all(abs(positions[index] - positions[other]) >= gap for other in chosen):
            chosen.append(index)
    return sorted(chosen)
