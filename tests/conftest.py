import os
import shutil
from pathlib import Path

import pytest
from editing import first_day
from hypothesis import settings
from tree import Tree

from ballotbook import reads
from ballotbook.paths import DATA
from ballotbook.sources.download import sources_at_hand

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("sources") and not sources_at_hand():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("the pinned sources are not at hand: run `ballotbook fetch` or set BALLOTBOOK_MIRROR")
    if item.get_closest_marker("reference") and not os.environ.get("BALLOTBOOK_REFERENCE"):
        pytest.skip("BALLOTBOOK_REFERENCE does not name a folder of cross-check files")


@pytest.fixture(scope="session")
def reference():
    return Path(os.environ["BALLOTBOOK_REFERENCE"])


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path / "tree")


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A copy of data/ that this process reads, for a test to edit."""
    copy = tmp_path / "data"
    shutil.copytree(DATA, copy, ignore=shutil.ignore_patterns("releases", "fitted", "geography"))
    (copy / "geography").symlink_to(DATA / "geography")
    monkeypatch.setattr(reads, "DATA", copy)
    return copy


@pytest.fixture
def folder(data):
    """The copy's 2028 as on its first day, whatever polls and news the real one has gained."""
    return first_day(data / "2028")
