"""What is committed in data/fitted/ is current, converged, and what the rule picks."""

import gc

import pandas as pd
import pytest

from ballotbook.election.ledger import race_ledger
from ballotbook.paths import fitted_folder
from ballotbook.publish.registry import BY_NAME
from ballotbook.stats.design import Input, Prior
from ballotbook.stats.sampling import converged


def test_nothing_is_stale_and_nothing_is_left_over():
    assert [name for name, artifact in BY_NAME.items() if not artifact.is_current()] == []
    stored = {key.parent for key in fitted_folder().rglob("key.json")}
    assert stored == {artifact.folder for artifact in BY_NAME.values()}


def test_it_is_small_and_holds_no_pickles():
    files = [path for path in fitted_folder().rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".parquet", ".json"}
    assert sum(path.stat().st_size for path in files) < 20_000_000


def test_no_table_holds_a_label_which_could_be_reworded_without_its_key_noticing():
    labels = {one.label for one in gc.get_objects() if type(one) in (Input, Prior)} - {""}
    assert len(labels) > 50
    for path in fitted_folder().rglob("*.parquet"):
        text = pd.read_parquet(path).select_dtypes(["str", "category"])
        assert not text.isin(labels).any(axis=None), path


def test_every_fit_passed_the_gate():
    diagnostics = pd.concat(map(pd.read_parquet, fitted_folder().rglob("diagnostics.parquet")))
    assert len(diagnostics) > 54 and converged(diagnostics).all()


def test_the_published_design_is_the_one_that_the_rule_picks():
    assert not race_ledger()["changes"].any()


@pytest.mark.sources
def test_the_sources_still_give_every_recorded_input():
    assert [name for name, artifact in BY_NAME.items() if not artifact.inputs_match()] == []
