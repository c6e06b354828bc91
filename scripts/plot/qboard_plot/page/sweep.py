"""The page of a sweep."""

import math
from itertools import combinations

import pandas as pd

from qboard_plot.draw.heat_maps import heat_maps
from qboard_plot.draw.levels import independent_axes
from qboard_plot.draw.pareto import pareto
from qboard_plot.draw.style import Picture, house_style
from qboard_plot.page.content import Column, Headline, Page, Table
from qboard_plot.read.sweep import STATUSES, Objective, Sweep
from qboard_plot.text import count, in_words, number, quantity, total

_MOST_FRONTS = 6


def _headlines(sweep: Sweep) -> list[Headline]:
    statuses, feasible = sweep.points["status"].value_counts(), sweep.feasible
    tally = ", ".join(f"{statuses[status]:,} {status}" for status in STATUSES if status in statuses)
    headlines = [
        Headline("Points", number(len(sweep.points)), tally),
        Headline("Pareto-optimal", number(feasible["pareto"].sum()), f"in {count(len(sweep.objectives), 'objective')}"),
    ]
    for objective in sweep.objectives if len(feasible) else []:
        ranked = feasible.sort_values([objective.name, "pareto"], ascending=[not objective.maximize, False])
        values = ranked[objective.name]
        detail = f"at #{ranked.index[0]}; the worst is {quantity(values.iloc[-1])}"
        headlines.append(Headline(f"Best: {in_words(objective.name)}", total(objective.name, values.iloc[0]), detail))
    return headlines


def _pairs(sweep: Sweep) -> list[tuple[Objective, Objective]]:
    """Pairs of objectives, then the first objective against each other total that has a constraint."""
    first, names = sweep.objectives[0], [objective.name for objective in sweep.objectives]
    limited = {limit.name: limit.is_minimum for limit in sweep.constraints if limit.name not in names}
    pairs = [*combinations(sweep.objectives, 2), *((first, Objective(*item)) for item in limited.items())]
    usual_costs = [name for name in ("area_mm2", "cycles") if name in sweep.totals and name != first.name]
    most = _MOST_FRONTS if len(sweep.points) > 1 else 1
    return pairs[:most] or [(first, Objective(name, maximize=False)) for name in usual_costs[:1]]


def _pictures(sweep: Sweep) -> list[Picture]:
    if sweep.feasible.empty or not sweep.objectives:
        return []
    axes = independent_axes(sweep)
    with house_style([*sweep.axes, *(value for axis in sweep.axes for value in sweep.points[axis].unique())]):
        fronts = [pareto(sweep, axes, x, y) for x, y in _pairs(sweep)]
        return fronts + [heat_maps(sweep, axes, objective) for objective in sweep.objectives if axes]


def _point_table(sweep: Sweep) -> Table:
    points = sweep.points.sort_values("pareto", ascending=False, kind="stable")
    columns = [Column("#", [str(point) for point in points.index])]
    for axis in sweep.axes:
        is_numeric = bool(pd.to_numeric(points[axis], errors="coerce").notna().all())
        columns.append(Column(sweep.short_name(axis), points[axis].tolist(), is_numeric))
    columns.append(Column("Status", points["status"].mask(points["pareto"], "Pareto").tolist(), is_numeric=False))
    for name in dict.fromkeys([*sweep.leading_totals, *sweep.totals]):
        columns.append(
            Column(in_words(name), ["" if math.isnan(value) else total(name, value) for value in points[name]])
        )
    columns.append(Column("Reason", points["reason"].tolist(), is_numeric=False))
    columns.append(Column("Warnings", points["warnings"].tolist(), is_numeric=False))
    return Table(
        "Points", [column for column in columns if any(column.cells)], frozenset(range(points["pareto"].sum()))
    )


def _reason_tables(sweep: Sweep) -> list[Table]:
    """Reasons that differ only in their numbers count as one."""
    lost = sweep.points[sweep.points["status"] != "ok"]
    if not any(lost["reason"]):
        return []
    kinds = lost.groupby([lost["status"], lost["reason"].str.replace(r"\d[\d,.]*", "0", regex=True)], sort=False)
    groups = sorted((group for _, group in kinds), key=len, reverse=True)
    columns = [
        Column("Points", [number(len(group)) for group in groups]),
        Column("Status", [group["status"].iloc[0] for group in groups], is_numeric=False),
        Column("First #", [str(group.index[0]) for group in groups]),
        Column("Its reason", [group["reason"].iloc[0] for group in groups], is_numeric=False),
    ]
    return [Table("Why points were left out", columns)]


def _notice(sweep: Sweep) -> str:
    notice = "No point is feasible, so there is nothing to plot. " if sweep.feasible.empty else ""
    if len(sweep.points) < sweep.planned_points:
        notice += f"These are {len(sweep.points):,} of the sweep's {number(sweep.planned_points)} points."
    return notice


def _warnings(sweep: Sweep) -> list[str]:
    warned = sweep.feasible["warnings"][lambda warnings: warnings != ""]
    return (
        [f"{len(warned):,} of the points have warnings. At #{warned.index[0]}: {warned.iloc[0]}"] if len(warned) else []
    )


def sweep_page(sweep: Sweep) -> Page:
    axes = [f"{axis} ({count(sweep.points[axis].nunique(), 'value')})" for axis in sweep.axes]
    return Page(
        title=f"Sweep: {sweep.name}",
        subtitle=" · ".join([*axes, *map(str, sweep.constraints)]),
        headlines=_headlines(sweep),
        pictures=_pictures(sweep),
        tables=[*_reason_tables(sweep), _point_table(sweep)],
        notice=_notice(sweep),
        warnings=_warnings(sweep),
    )
