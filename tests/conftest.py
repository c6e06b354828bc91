"""What the tests in every folder need: the checkout, the program, and other people's data."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def program(root):
    """The qboard that the QBOARD environment variable names, or else that of `build`."""
    return Path(os.environ.get("QBOARD", root / "build" / "qboard")).resolve()


@pytest.fixture(scope="session")
def shared(root):
    folder = root.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder
