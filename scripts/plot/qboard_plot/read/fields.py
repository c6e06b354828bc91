"""JSON whose every mistake is reported with its file and its place."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, Self

from qboard_plot.text import printable, shorten

NEWEST_SCHEMA = 1
LARGEST_NUMBER = 1e30


class InputError(Exception):
    """One line: where, what is wrong, and what would be right."""


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from error


@dataclass(frozen=True)
class Field:
    """A value in a JSON file. An absent key gives a field whose value is None."""

    path: Path
    place: str
    value: object

    def fail(self, expected: str) -> NoReturn:
        found = "missing" if self.value is None else shorten(json.dumps(self.value), 40)
        raise InputError(f"{self.path}: {self.place or 'the content'} is {found}; expected {expected}")

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> Self:
        if not isinstance(self.value, dict):
            self.fail("an object")
        return type(self)(self.path, f"{self.place}.{key}".lstrip("."), self.value.get(key))

    def members(self) -> dict[str, Self]:
        if not isinstance(self.value, dict):
            self.fail("an object")
        return {printable(key): self[key] for key in self.value}

    def elements(self) -> list[Self]:
        if not isinstance(self.value, list):
            self.fail("a list")
        return [type(self)(self.path, f"{self.place}[{index}]", item) for index, item in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.fail("text")
        return printable(self.value)

    def number(self) -> float:
        if isinstance(self.value, bool) or not isinstance(self.value, int | float):
            self.fail("a number")
        if not abs(self.value) <= LARGEST_NUMBER:
            self.fail(f"a number of at most {LARGEST_NUMBER:g}")
        return self.value

    def amount(self) -> float:
        if self.number() < 0:
            self.fail("a number that is not negative")
        return self.number()

    def positive(self) -> float:
        if self.number() <= 0:
            self.fail("a number above 0")
        return self.number()

    def amounts(self) -> dict[str, float]:
        return {key: field.amount() for key, field in self.members().items()}

    def flattened(self, prefix: str = "") -> dict[str, str]:
        """Every value below this one, under the dotted key that `--set` takes."""
        if not isinstance(self.value, dict):
            text = self.value if isinstance(self.value, str) else json.dumps(self.value).removesuffix(".0")
            return {prefix.rstrip("."): printable(text)}
        return {
            key: text
            for name, field in self.members().items()
            for key, text in field.flattened(f"{prefix}{name}.").items()
        }


def read_versioned(path: Path) -> Field:
    try:
        root = Field(path, "", json.loads(read_text(path)))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}:{error.colno}: broken JSON ({error.msg}); run qboard again") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: broken JSON ({error}); run qboard again") from error
    schema = root["schema"].positive()
    if schema > NEWEST_SCHEMA:
        raise InputError(
            f"{path}: this file has schema {schema}, and this qboard-plot reads up to {NEWEST_SCHEMA}; "
            "use a newer qboard-plot"
        )
    return root
