"""A run on one slide."""

from matplotlib.figure import SubFigure

from qboard_plot.draw.breakdowns import draw_components, joules
from qboard_plot.draw.roofline import draw_roofline
from qboard_plot.draw.style import MUTED, SMALL, Picture, freeze, new_figure, render, split_rows
from qboard_plot.draw.timeline import draw_timeline, timeline_inches
from qboard_plot.read.run import Run
from qboard_plot.text import shorten


def _draw_heading(figure: SubFigure, title: str, subtitle: str, headlines: list[tuple[str, str]]) -> None:
    figure.text(0.012, 0.68, shorten(title, 19), fontsize=17, fontweight="bold", va="center")
    figure.text(0.012, 0.17, shorten(subtitle, 150), color=MUTED, va="center")
    for place, (label, value) in enumerate(reversed(headlines)):
        figure.text(0.988 - 0.103 * place, 0.8, label, fontsize=SMALL, color=MUTED, ha="right", va="center")
        figure.text(0.988 - 0.103 * place, 0.54, value, fontsize=12, fontweight="bold", ha="right", va="center")


def overview(run: Run, subtitle: str, headlines: list[tuple[str, str]]) -> Picture:
    heights = [0.8, timeline_inches(run) - 0.3, 3]
    figure = new_figure(sum(heights))
    heading, middle, bottom = split_rows(figure, heights)
    _draw_heading(heading, run.network, subtitle, headlines)
    draw_timeline(middle, run)
    left, right = bottom.subplots(1, 2, width_ratios=[5, 3])
    add_labels = draw_roofline(left, run)
    draw_components(right, run.energy_uj, joules, "Energy by component")
    freeze(figure)
    add_labels()
    return render(figure, "overview", "Overview", "")
