"""Writes a page and its figures, so that a failure leaves the earlier ones whole."""

import base64
import re
import tempfile
from pathlib import Path

import jinja2

from qboard_plot.page.content import Page
from qboard_plot.read.fields import InputError

PAGE = "report.html"
FIGURES = "figures"
_FIGURE_LINK = re.compile(rf'<a href="({FIGURES}/\w+\.(?:png|svg))"'.encode())


def _html(page: Page) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    return environment.get_template("page.html").render(page=page, figures=FIGURES)


def _replace(files: dict[str, bytes], folder: Path) -> None:
    page = folder / PAGE
    earlier = {name.decode() for name in _FIGURE_LINK.findall(page.read_bytes())} if page.exists() else set()
    with tempfile.TemporaryDirectory(prefix=".qboard-plot-", dir=folder) as staging:
        for name, data in files.items():
            Path(staging, Path(name).name).write_bytes(data)
        for name in files:
            (folder / name).parent.mkdir(exist_ok=True)
            Path(staging, Path(name).name).replace(folder / name)
    # Only what the earlier page linked is ours to remove.
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)


def save(page: Page, folder: Path) -> Path:
    files = {}
    for picture in filter(None, [page.overview, *page.pictures]):
        files[f"{FIGURES}/{picture.name}.png"] = picture.png
        files[f"{FIGURES}/{picture.name}.svg"] = picture.svg
    files[PAGE] = _html(page).encode()
    try:
        _replace(files, folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot write {PAGE} and {FIGURES}/ here: {error.strerror}") from error
    return folder / PAGE
