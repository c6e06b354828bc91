"""Each layer's number formats, and how much of the signal survives them."""

import re

import numpy as np
from matplotlib.axes import Axes

from qboard_plot.draw.labels import label_points, spaced
from qboard_plot.draw.style import MUTED, PALETTE, Picture, freeze, new_figure, render
from qboard_plot.read.run import EXACT_SQNR_DB, Layer, Run
from qboard_plot.text import shorten, width

_MOST_NAMES = 56
_MOST_FORMAT_INCHES = 6


def _bits(name: str) -> int:
    if minifloat := re.fullmatch(r"u?e(\d\d?)m(\d\d?)", name):
        return int(minifloat[1]) + int(minifloat[2]) + name.startswith("e")
    digits = re.search(r"\d\d?", name)
    return int(digits[0]) if digits else 0


def _draw_formats(axes: Axes, layers: list[Layer], formats: list[str], marker_size: float) -> None:
    for label, names, shift, marker, color in (
        ("Output", [layer.activation_format for layer in layers], 0.17, "o", PALETTE[0]),
        ("Weights", [layer.weight_format for layer in layers], -0.17, "s", PALETTE[1]),
    ):
        places = [place for place, name in enumerate(names) if name]
        heights = [formats.index(names[place]) + shift for place in places]
        axes.plot(places, heights, marker, color=color, markersize=marker_size, markeredgewidth=0, label=label)
    axes.set_yticks(range(len(formats)), [shorten(name, 16) for name in formats])
    axes.set_yticks(np.arange(len(formats)) + 0.5, minor=True)
    axes.set_ylim(-0.5, len(formats) - 0.5)
    axes.tick_params(axis="y", which="both", length=0)
    axes.grid(axis="y", which="minor")
    axes.set_title("Format by layer")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0, markerscale=6 / marker_size)


def _draw_sqnr(axes: Axes, sqnr: list[float], marker_size: float) -> None:
    values = np.array(sqnr)
    is_exact = values >= EXACT_SQNR_DB
    lossy = np.where(is_exact, np.nan, values)
    finite = lossy[~np.isnan(lossy)]
    low, high = (min(finite.min() - 5, 0), max(finite.max(), 0) * 1.15 + 3) if finite.size else (0, 60)
    axes.plot(lossy, "o-", color=PALETTE[0], linewidth=1, markersize=marker_size, markeredgewidth=0)
    if is_exact.any():
        places = np.flatnonzero(is_exact)
        axes.plot(
            places, np.full(len(places), high), "^", color=MUTED, markersize=marker_size, clip_on=False, label="Exact"
        )
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0.3)
    axes.set(ylim=(low, high), ylabel="dB")
    axes.grid(axis="y")
    axes.set_title("SQNR by layer")


def formats_and_sqnr(run: Run) -> Picture:
    layers = run.layers
    used = {name for layer in layers for name in (layer.weight_format, layer.activation_format) if name}
    formats = sorted(used, key=lambda name: (_bits(name), name))
    sqnr = [np.nan if layer.sqnr_db is None else layer.sqnr_db for layer in layers]
    has_sqnr = not np.isnan(sqnr).all()
    # Of many layers, those with weights are named first.
    named = spaced(range(len(layers)), [bool(layer.weight_format) for layer in layers], len(layers) / _MOST_NAMES)
    names = [shorten(layers[place].name, 30) for place in named]
    heights = [2.3] * has_sqnr + [min(0.3 * max(len(formats), 2), _MOST_FORMAT_INCHES)]
    figure = new_figure(sum(heights) + 0.45 * len(heights) + 0.2 + 0.055 * max(map(width, names)))
    panels = figure.subplots(len(heights), 1, sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    marker_size = float(np.clip(500 / len(layers), 2.5, 6))
    _draw_formats(panels[-1], layers, formats, marker_size)
    panels[-1].set_xlim(-0.6 - len(layers) / 200, len(layers) * 1.005 - 0.4)
    panels[-1].set_xticks(named, names, rotation=60, ha="right", va="center", rotation_mode="anchor")
    if not has_sqnr:
        caption = "This run measured no SQNR. That takes values: run with --input."
        return render(figure, "formats", "Format by layer", caption)
    _draw_sqnr(panels[0], sqnr, marker_size)
    panels[0].tick_params(axis="x", length=0)
    freeze(figure)
    lossy = [(value, place) for place, value in enumerate(sqnr) if value < EXACT_SQNR_DB]
    if lossy:
        value, place = min(lossy)
        label = f"Lowest: {shorten(layers[place].name)}, {value:.1f} dB"
        label_points(panels[0], [(label, place, value)], np.array(lossy)[:, ::-1], keep_all=True)
    caption = "Each layer's output against the float network's, on calibration samples. Earlier layers' errors count."
    return render(figure, "formats", "Format and SQNR by layer", caption)
