from dataclasses import replace

import pandas as pd
import pytest

from ballotbook import store
from ballotbook.fingerprint import with_imports
from ballotbook.store import Artifact


@pytest.fixture
def world(tmp_path, monkeypatch):
    """An artifact that doubles a number, and the things around it that a test may change."""
    state = {"number": 1, "code": "a", "readers": "a", "builds": 0, "reads": 0}

    def inputs():
        state["reads"] += 1
        return {"given": pd.DataFrame({"x": [state["number"]]})}

    def build(tables):
        state["builds"] += 1
        return {"doubled": tables["given"] * 2}

    monkeypatch.setenv("BALLOTBOOK_FITTED", str(tmp_path))
    monkeypatch.setattr(store, "hash_modules", lambda code: state["code"] if code else "")
    monkeypatch.setattr(store, "hash_readers", lambda _: state["readers"])
    artifact = Artifact("sample/double", inputs, build, code=("model",))
    artifact.load()
    return artifact, state


def test_a_matching_key_loads_without_reading_the_sources(world):
    artifact, state = world
    assert artifact.load()["doubled"]["x"].item() == 2
    assert (state["reads"], state["builds"]) == (1, 1)


def test_editing_the_model_or_its_settings_rebuilds(world):
    artifact, state = world
    state["code"] = "b"
    assert not artifact.is_current()
    artifact.load()
    replace(artifact, settings="wider prior").load()
    assert state["builds"] == 3


def test_editing_a_reader_rebuilds_only_if_the_inputs_change(world):
    artifact, state = world
    state["readers"] = "b"
    artifact.load()
    assert state["builds"] == 1 and artifact.is_current()
    state.update(readers="c", number=5)
    assert artifact.load()["doubled"]["x"].item() == 10


def test_a_change_upstream_reaches_what_needs_it(world):
    artifact, state = world
    later = Artifact("sample/later", dict, lambda _: artifact.load(), needs=(artifact,))
    later.load()
    state.update(readers="b", number=5)
    assert not later.is_current()
    assert later.load()["doubled"]["x"].item() == 10


def test_a_watched_file_is_noticed(world, tmp_path):
    artifact, _ = world
    polls = tmp_path / "polls.csv"
    polls.write_text("one")
    artifact = replace(artifact, watches=(polls,))
    artifact.load()
    polls.write_text("two")
    assert not artifact.is_current()


def test_a_failed_build_keeps_the_old_tables_but_never_serves_them(world):
    artifact, _ = world
    broken = replace(artifact, build=lambda _: {"doubled": None}, settings="new")
    with pytest.raises(AttributeError):
        broken.load()
    assert artifact.is_current() and not broken.is_current()


def test_imports_are_followed_through_other_modules():
    assert "ballotbook.models.poll_cells" in with_imports("ballotbook.forecast.simulate")
    assert "ballotbook.store" not in with_imports("ballotbook.forecast.simulate")


def test_sources_that_give_other_tables_are_noticed_under_an_unchanged_key(world):
    artifact, state = world
    assert artifact.inputs_match()
    state["number"] = 5
    assert artifact.is_current() and not artifact.inputs_match()
