"""The counts here are invented: a multiple of each place's ballots four years before."""

import pandas as pd
import pytest

from ballotbook.history.county_ballots import county_ballots
from ballotbook.history.folder.ballots import folder_ballots

pytestmark = pytest.mark.sources


@pytest.fixture(scope="module")
def before():
    return county_ballots().query("year == 2022").set_index("fips")


def read(tmp_path, before, *rows):
    pd.concat(rows).round().to_csv(path := tmp_path / "ballots.csv", index=False)
    return folder_ballots(path, before["ballots"]).set_index("fips")


def counties(before, state):
    return (1.1 * before.loc[before["state"] == state, ["ballots"]]).reset_index()


def whole(before, state, times=1.1):
    rows = before if state == "US" else before[before["state"] == state]
    return pd.DataFrame({"state": [state], "ballots": times * rows["ballots"].sum()})


def test_missing_counties_and_states_are_filled_in_and_marked(tmp_path, before):
    ohio = counties(before, "OH")[:-5]
    table = read(tmp_path, before, ohio, whole(before, "TX"), whole(before, "AK"))
    assert (table["ballots"] / before["ballots"]).tolist() == pytest.approx([1.1] * 3106, abs=0.002)
    assert set(table.index[table["status"] != "imputed"]) == {*ohio["fips"], "02000"}


def test_counties_are_scaled_to_their_states_total(tmp_path, before):
    total = whole(before, "OH", 1.12)
    table = read(tmp_path, before, counties(before, "OH"), total).query("state == 'OH'")
    assert table["ballots"].sum() == pytest.approx(total["ballots"].item(), abs=1)
    assert (table["status"] == "counted").all()


def test_the_nations_total_alone_is_shared_out(tmp_path, before):
    table = read(tmp_path, before, whole(before, "US"))
    assert table["ballots"].sum() == pytest.approx(1.1 * before["ballots"].sum())
    assert (table["status"] == "imputed").all()
