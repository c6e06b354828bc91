"""What a page holds. All of it is plain text, which the template escapes."""

from dataclasses import dataclass, field

from qboard_plot.draw.style import Picture


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    detail: str


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]
    is_numeric: bool = True


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    marked_rows: frozenset[int] = frozenset()

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    headlines: list[Headline]
    pictures: list[Picture]
    tables: list[Table]
    notice: str = ""
    warnings: list[str] = field(default_factory=list)
    overview: Picture | None = None  # saved and linked, but not shown: it repeats the page
    settings: dict[str, str] = field(default_factory=dict)
