"""Each layer's rate against what the arrays and the DRAM allow."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from qboard_plot.draw import groups
from qboard_plot.draw.labels import label_points
from qboard_plot.draw.style import (
    INK,
    MUTED,
    SMALL,
    Picture,
    color_of,
    freeze,
    new_figure,
    render,
    set_log_ticks,
    swatches,
)
from qboard_plot.read.run import Layer, Run
from qboard_plot.text import in_words, number, shorten

_MOST_LABELS = 10


def _draw_roofs(axes: Axes, peaks: list[float], bandwidth: float | None) -> None:
    left, right = axes.get_xlim()
    for peak in peaks:
        is_top = peak == peaks[-1]
        x = np.array([left, min(max(peak / bandwidth, left), right) if bandwidth else left, right])
        y = np.minimum(x * bandwidth, peak) if bandwidth else np.full(3, peak)
        axes.plot(x, y, color=INK if is_top else MUTED, linewidth=1.3 if is_top else 0.8, zorder=2)
        label = f"{number(peak)} MACs a cycle"
        axes.annotate(label, (right, peak), (0, 3), textcoords="offset points", ha="right", fontsize=SMALL, color=MUTED)


def _name_slope(axes: Axes, bandwidth: float, memory: str) -> None:
    start = max(axes.get_xlim()[0], axes.get_ylim()[0] / bandwidth) * 1.1
    low, high = axes.transData.transform([(start, start * bandwidth), (start * 2, start * 2 * bandwidth)])
    axes.annotate(
        f"{in_words(memory.lower())}: {number(bandwidth, 3)} byte{'' if bandwidth == 1 else 's'} a cycle",
        (start, start * bandwidth),
        (0, 7),
        textcoords="offset points",
        rotation=np.degrees(np.arctan2(*(high - low)[::-1])),
        rotation_mode="anchor",
        fontsize=SMALL,
        color=MUTED,
    )


def _labels(layers: list[Layer], places: dict[int, tuple[float, float]]) -> list[tuple[str, float, float]]:
    """Names the layers that lose the most cycles against the peak, one for each spot."""

    def lost(layer: Layer) -> float:
        return layer.cycles * (1 - layer.utilization)

    if len(layers) > groups.MOST_ROWS:
        named = groups.repeats(layers)
    else:
        named = [groups.Group(shorten(layer.name), [layer]) for layer in layers]
    named.sort(key=lambda group: -sum(map(lost, group.layers)))
    labels: list[tuple[str, float, float]] = []
    for group in named[:_MOST_LABELS]:
        place = places[id(max(group.layers, key=lost))]
        if not any(np.allclose(place, other[1:], rtol=0.1) for other in labels):
            labels.append((group.label, *place))
    return labels


def draw_roofline(axes: Axes, run: Run) -> Callable[[], None]:
    """Returns what labels the points, to be called once the layout is frozen."""
    axes.set_title("Roofline")
    pairs = sorted(
        ((layer, layer.roofline) for layer in run.layers if layer.roofline), key=lambda pair: -pair[0].cycles
    )
    if not pairs:
        axes.text(0.5, 0.5, "No layer uses the MAC array.", ha="center", color=MUTED, transform=axes.transAxes)
        axes.set_axis_off()
        return lambda: None
    layers = [layer for layer, _ in pairs]
    bandwidth = run.peak_dram_bytes_per_cycle
    peaks = sorted({point.peak_macs_per_cycle for _, point in pairs})
    known = [point.macs_per_byte for _, point in pairs if point.macs_per_byte]
    known += [peak / bandwidth for peak in peaks] if bandwidth else []
    left, right = min(known, default=1) / 4, max(known, default=100) * 8
    x = np.array([point.macs_per_byte or right / 1.15 for _, point in pairs])
    y = np.array([point.macs_per_cycle for _, point in pairs])
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(min(y.min(), peaks[0] / 5) / 2, peaks[-1] * 2))
    _draw_roofs(axes, peaks, bandwidth)
    sizes = np.array([18 + 70 * layer.cycles / (layers[0].cycles or 1) for layer in layers])
    colors = np.array([color_of(layer.bound) for layer in layers])
    on_chip = np.array([point.macs_per_byte is None for _, point in pairs])
    for marker, chosen in (("o", ~on_chip), (">", on_chip)):
        axes.scatter(
            x[chosen],
            y[chosen],
            sizes[chosen],
            list(colors[chosen]),
            marker=marker,
            alpha=0.85,
            edgecolors=INK,
            linewidths=0.4,
            zorder=3,
        )
    axes.set(xlabel=f"MACs per byte of {run.main_memory} traffic", ylabel="MACs a cycle")
    axes.grid()
    set_log_ticks(axes.xaxis)
    set_log_ticks(axes.yaxis)
    bounds = swatches(dict.fromkeys(layer.bound for layer in layers))
    axes.legend(handles=bounds, title="Bound by", title_fontsize=SMALL, loc="lower right", alignment="left")

    def add_labels() -> None:
        if bandwidth:
            _name_slope(axes, bandwidth, run.main_memory)
        places = {id(layer): (float(a), float(b)) for layer, a, b in zip(layers, x, y, strict=True)}
        along = np.geomspace(left, right, 120)
        roofs = [np.c_[along, np.minimum(along * (bandwidth or np.inf), peak)] for peak in peaks]
        label_points(axes, _labels(layers, places), np.vstack([np.c_[x, y], *roofs]))

    return add_labels


def roofline(run: Run) -> Picture:
    figure = new_figure(4.8)
    add_labels = draw_roofline(figure.subplots(), run)
    freeze(figure)
    add_labels()
    caption = (
        "One point for each layer with MACs, larger the longer it runs; those that lose the most cycles are named. "
        f"A triangle never touches {run.main_memory}. "
        "A layer can pass the slope if its data arrived while an earlier layer ran."
    )
    return render(figure, "roofline", "Roofline", caption)
