"""The hidden list, in a folder of results, of the files that qboard and qboard-plot wrote there."""

import re
from pathlib import Path

NAME = ".qboard-results"
_HEADING = "# qboard wrote these results, and replaces them while their CRC-32 holds.\n"
_LINE = re.compile(r"^([0-9a-f]{8}) ((?:figures/)?[^/\n]+)$", re.MULTILINE)

# Names and checksums. A name has two while its file is being replaced.
Manifest = set[tuple[str, int]]


def read(folder: Path) -> Manifest:
    path = folder / NAME
    text = path.read_text(errors="replace") if path.is_file() else ""
    return {(name, int(checksum, 16)) for checksum, name in _LINE.findall(text)}


def content(manifest: Manifest) -> bytes:
    return (_HEADING + "".join(f"{checksum:08x} {name}\n" for name, checksum in sorted(manifest))).encode()


def belongs_to_run(path: Path) -> bool:
    """False for a file of the user's own that has a result's name. The first release listed nothing."""
    names = {name for name, _ in read(path.parent)}
    return path.exists() and (path.name in names or "report.json" not in names)
