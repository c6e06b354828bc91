"""The `qboard-plot` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from qboard_plot.read.fields import InputError
from qboard_plot.text import printable

BAD_INPUT = 2
INTERRUPTED = 130


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(parser.prog, version("qboard-plot"))
        parser.exit()


def _find_results(path: Path) -> Path:
    if path.is_file():
        if path.suffix.lower() not in (".json", ".csv"):
            raise InputError(f"{path}: expected a folder, a run's report.json or a sweep's results.csv")
        return path
    if not path.is_dir():
        raise InputError(f"{path}: no such folder; give the --out folder of `qboard run` or `qboard sweep`")
    found = [path / name for name in ("report.json", "results.csv") if (path / name).exists()]
    if not found:
        raise InputError(
            f"{path}: no report.json or results.csv here; give the --out folder of a finished run or sweep"
        )
    if len(found) > 1:
        raise InputError(f"{path}: holds both a run and a sweep; name {found[0]} or {found[1]}")
    return found[0]


def plot(path: Path) -> Path:
    """Writes the page and the figures for a run or a sweep, beside its results, and returns the page's path."""
    results = _find_results(path)
    # Imported late: matplotlib and pandas take most of a second, which help and errors need not wait for.
    from qboard_plot.page.output import require_free, save

    if results.suffix.lower() == ".csv":
        from qboard_plot.page.sweep import sweep_page
        from qboard_plot.read.sweep import read_sweep

        sweep = read_sweep(results)
        require_free(results.parent)
        return save(sweep_page(sweep), results.parent)
    from qboard_plot.page.run import run_page
    from qboard_plot.read.run import read_run

    run = read_run(results)
    require_free(results.parent)
    return save(run_page(run), results.parent)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="qboard-plot",
        description="Writes DIR/report.html, and each of its figures as PNG and SVG under DIR/figures.",
        epilog="example: qboard run resnet18 --out out && qboard-plot out",
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="the --out folder of `qboard run` or `qboard sweep`")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    folder = parser.parse_args(arguments).folder
    try:
        print(printable(str(plot(folder))))
    except InputError as error:
        print(printable(str(error)), file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        print(printable(f"{error.filename or folder}: {error.strerror}"), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
