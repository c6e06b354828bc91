"""Writes a page and its figures, so that a failure leaves the earlier ones whole."""

import base64
import os
import re
import secrets
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import jinja2

from qboard_plot import manifest
from qboard_plot.page.content import Page
from qboard_plot.read.fields import InputError

PAGE = "report.html"
FIGURES = "figures"
_PAGE_MARKS = (" · qboard</title>".encode(), b'<dl class="headlines">')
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


def _is_plotted(name: str) -> bool:
    return name == PAGE or name.startswith(f"{FIGURES}/")


def _earlier_files(folder: Path, listed: manifest.Manifest) -> manifest.Manifest:
    """The page and the figures that are still as qboard-plot wrote them."""

    def entries(names: Iterable[str]) -> manifest.Manifest:
        return {(name, zlib.crc32((folder / name).read_bytes())) for name in names if (folder / name).is_file()}

    names = {name for name, _ in listed if _is_plotted(name)}
    if PAGE in names or not (folder / PAGE).is_file():
        return entries(names) & listed
    # The first release listed nothing, so its page is known by its text, and its figures by the page's links.
    page = (folder / PAGE).read_bytes()
    is_ours = all(mark in page for mark in _PAGE_MARKS)
    return entries([PAGE, *map(bytes.decode, _FIGURE_LINK.findall(page))] if is_ours else [])


def require_free(folder: Path, names: Iterable[str] = (PAGE,)) -> None:
    """Refuses to go on if a file that qboard-plot did not write is in the way."""
    earlier = dict(_earlier_files(folder, manifest.read(folder)))
    for name in names:
        path = folder / name
        if name not in earlier and path.exists() and (path.is_dir() or path.stat().st_size > 0):
            raise InputError(f"{path}: this file is in the way, and is not as qboard-plot wrote it; move or delete it")


@contextmanager
def _lock(path: Path) -> Iterator[bool]:
    """Tries for the lock that qboard takes on its own drafts, and says whether it got it."""
    with ExitStack() as stack:
        is_locked = False
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                fcntl.flock(stack.enter_context(path.open("r+b")), fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_locked = True
        yield is_locked


@contextmanager
def _draft(folder: Path, data: bytes) -> Iterator[Path]:
    path = folder / f".qboard-{os.getpid()}-{secrets.token_hex(4)}.part"
    path.touch(exist_ok=False)
    try:
        with _lock(path):
            path.write_bytes(data)
            yield path
    finally:
        path.unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A draft without a lock was left by a process that was killed."""
    for path in folder.glob(".qboard-[0-9]*-????????.part"):
        with _lock(path) as is_locked:
            if is_locked:
                path.unlink(missing_ok=True)


def _replace(files: dict[str, bytes], folder: Path) -> None:
    require_free(folder, files)
    _remove_abandoned_drafts(folder)
    listed = manifest.read(folder)
    earlier = _earlier_files(folder, listed)
    kept = {entry for entry in listed if not _is_plotted(entry[0])}
    kept |= {(name, zlib.crc32(data)) for name, data in files.items()}
    # A manifest of both pages comes first, so that every file is known wherever a kill strikes.
    steps = [(manifest.NAME, manifest.content(kept | earlier)), *files.items(), (manifest.NAME, manifest.content(kept))]
    with ExitStack() as stack:
        drafts = [(stack.enter_context(_draft(folder, data)), folder / name) for name, data in steps]
        for name in dict(earlier).keys() - files.keys():
            (folder / name).unlink(missing_ok=True)
        (folder / FIGURES).mkdir(exist_ok=True)
        for draft, target in drafts:
            draft.replace(target)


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
