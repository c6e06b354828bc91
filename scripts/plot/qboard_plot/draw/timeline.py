"""The run from its first cycle to its last."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import StepPatch

from qboard_plot.arrays import Floats
from qboard_plot.draw.labels import spaced
from qboard_plot.draw.style import (
    INK,
    MUTED,
    Picture,
    add_boxes,
    color_of,
    new_figure,
    render,
    set_ticks,
    swatches,
)
from qboard_plot.read.run import Run, add_up
from qboard_plot.read.trace import Trace
from qboard_plot.text import in_words, number, percent, quantity, shorten, width

_MOST_TYPES = 6
_NAME_GAP = 1 / 44
_LANE_INCHES = 0.18
_CAUSES_INCHES = 1.1
_DRAM_INCHES = 0.8


def _edges(run: Run) -> Floats:
    return np.cumsum([0, *(layer.cycles for layer in run.layers)], dtype=float)


def _names(run: Run) -> dict[float, str]:
    """By their middle cycle, the longest layers that there is room to name."""
    edges = _edges(run)
    middles = ((edges[:-1] + edges[1:]) / 2).tolist()
    named = spaced(middles, [layer.cycles for layer in run.layers], (edges[-1] or 1) * _NAME_GAP)
    least = max(layer.cycles for layer in run.layers) / 40
    return {middles[index]: shorten(run.layers[index].name, 30) for index in named if run.layers[index].cycles > least}


def _type_lanes(run: Run) -> dict[str, list[int]]:
    """The layers of each type, the costliest type first. Minor types share a lane."""
    cycles = add_up({layer.type: layer.cycles} for layer in run.layers if layer.cycles)
    ranked = sorted(cycles, key=lambda name: -cycles[name])
    lanes: dict[str, list[int]] = {name: [] for name in ranked[:_MOST_TYPES] if cycles[name] >= run.cycles / 100}
    for index, layer in enumerate(run.layers):
        if layer.cycles:
            lanes.setdefault(layer.type if layer.type in lanes else "other", []).append(index)
    return lanes


def _name_lanes(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels, color=INK)
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    add_boxes(axes, *axes.get_xlim(), np.arange(len(labels)) - 0.4, np.arange(len(labels)) + 0.4, "#f5f7fa")
    axes.spines[:].set_visible(False)


def _draw_layers(axes: Axes, run: Run) -> None:
    edges, lanes, names = _edges(run), _type_lanes(run), _names(run)
    shares = [percent(np.diff(edges)[members].sum(), edges[-1]) for members in lanes.values()]
    _name_lanes(axes, [f"{shorten(name, 18)}: {share}" for name, share in zip(lanes, shares, strict=True)])
    for lane, members in enumerate(lanes.values()):
        for turn, color in enumerate((MUTED, "#9aa5b1")):
            chosen = np.array(members[turn::2], dtype=int)
            add_boxes(axes, edges[chosen], edges[chosen + 1], lane - 0.4, lane + 0.4, color)
    top = axes.secondary_xaxis("top")
    top.set_xticks(
        list(names), list(names.values()), rotation=50, ha="left", va="center", rotation_mode="anchor", color=INK
    )
    top.spines[:].set_visible(False)


def _draw_causes(axes: Axes, run: Run) -> None:
    edges = _edges(run)
    causes = [cause for cause, cycles in run.causes.items() if cycles]
    tops = np.zeros(len(run.layers))
    for cause in causes:
        shares = np.array([layer.causes.get(cause, 0) / (layer.cycles or 1) for layer in run.layers])
        add_boxes(axes, edges[:-1], edges[1:], tops, tops + shares, color_of(cause))
        tops = tops + shares
    is_wide = np.diff(edges) > edges[-1] / 80
    axes.vlines(np.union1d(edges[:-1][is_wide], edges[1:][is_wide]), 0, 1, color="white", linewidth=0.5)
    has_macs = np.array([layer.macs > 0 for layer in run.layers])
    utilization = np.array([layer.utilization for layer in run.layers])
    line = axes.hlines(
        utilization[has_macs],
        edges[:-1][has_macs],
        edges[1:][has_macs],
        color=INK,
        linewidth=1.4,
        label="MAC utilization",
    )
    axes.set(ylim=(0, 1), yticks=[0, 0.5, 1], ylabel="Share of the\nlayer's cycles")
    set_ticks(axes.yaxis, lambda share: f"{share:.0%}")
    axes.figure.legend(handles=[*swatches(causes), line], loc="outside lower center", ncols=len(causes) + 1)


def _is_whole(run: Run, trace: Trace) -> bool:
    """A trace can be limited to chosen layers."""
    return bool((trace.read_bytes + trace.written_bytes) @ np.diff(trace.edges) >= 0.999 * run.dram_bytes)


def _draw_units(axes: Axes, run: Run, trace: Trace) -> None:
    note = "{} busy" if _is_whole(run, trace) else "in traced layers"
    _name_lanes(
        axes,
        [f"{shorten(in_words(unit), 18)}: {note.format(percent(busy.mean()))}" for unit, busy in trace.busy.items()],
    )
    for lane, (unit, busy) in enumerate(trace.busy.items()):
        color = color_of(unit) if not unit.startswith("dma") else MUTED
        axes.add_artist(
            StepPatch(lane + 0.4 - 0.8 * busy.clip(0, 1), trace.edges, baseline=lane + 0.4, color=color, linewidth=0)
        )


def _draw_dram(axes: Axes, run: Run, trace: Trace) -> None:
    total = trace.read_bytes + trace.written_bytes
    for cause, heights in (("dram_write", total), ("dram_read", trace.read_bytes)):
        axes.add_artist(StepPatch(heights, trace.edges, color=color_of(cause), linewidth=0))
    peak = run.peak_dram_bytes_per_cycle
    axes.set(ylim=(0, 1.08 * max(total.max(), peak or 1)), ylabel="DRAM bytes\na cycle")
    if peak:
        axes.axhline(peak, color=MUTED, linewidth=0.7, linestyle=(0, (4, 3)))
        axes.set_yticks([0, peak], ["0", f"peak {number(peak, 3)}"])


def _panel_inches(run: Run) -> list[float]:
    traced = [_LANE_INCHES * len(run.trace.busy), _DRAM_INCHES] if run.trace else []
    return [_LANE_INCHES * max(len(_type_lanes(run)), 1), _CAUSES_INCHES, *traced]


def timeline_inches(run: Run) -> float:
    return sum(_panel_inches(run)) + 1.4 + 0.055 * max(map(width, _names(run).values()), default=0)


def draw_timeline(figure: Figure | SubFigure, run: Run) -> None:
    heights = _panel_inches(run)
    panels = figure.subplots(len(heights), 1, sharex=True, height_ratios=heights)
    panels[0].set_xlim(0, _edges(run)[-1] or 1)
    _draw_layers(panels[0], run)
    _draw_causes(panels[1], run)
    if run.trace:
        _draw_units(panels[2], run, run.trace)
        _draw_dram(panels[3], run, run.trace)
    for panel in panels[:-1]:
        panel.tick_params(axis="x", length=0)
    panels[-1].set_xlabel("Cycle")
    set_ticks(panels[-1].xaxis, quantity)


def timeline(run: Run) -> Picture:
    figure = new_figure(timeline_inches(run))
    draw_timeline(figure, run)
    figure.suptitle("Timeline", x=0.01, ha="left", fontsize=11, fontweight="bold")
    caption = "Layers in running order, a lane for each type, and what each one's cycles went to. "
    if run.trace:
        caption += "Below, from the trace: the share of time that each unit has a command, and the DRAM's traffic."
    else:
        caption += "Run with --trace csv to see each unit and the DRAM's traffic too."
    return render(figure, "timeline", "Timeline", caption)
