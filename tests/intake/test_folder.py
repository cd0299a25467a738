import pandas as pd
import pytest

from ballotbook.intake.files import folder_polls
from ballotbook.paths import DATA


@pytest.fixture(scope="module")
def polls():
    return folder_polls(2026)


def test_only_usable_polls_are_kept(polls):
    """The publishers' counts, less 11 same-party polls, 7 repeats, and 2 from the last cycle."""
    counts = {"senate": 587 - 1, "governor": 554 - 1, "house": 321 - 11, "generic": 254 - 7}
    assert polls["office"].value_counts().to_dict() == counts


def test_an_independent_challenger_takes_the_dem_side(polls):
    listed = pd.read_csv(DATA / "2026" / "race_polls.csv").query("drop_reason.isna()")
    for state in ("NE", "ID", "SD", "MT"):
        ours, theirs = (t[t["race_id"] == f"2026-senate-{state}"] for t in (polls, listed))
        assert sorted(ours["dem_pct"]) == sorted(theirs["ind_pct"])
        assert sorted(ours["third_pct"].dropna()) == sorted(theirs["dem_pct"].dropna())
    assert set(polls.dropna(subset="third_pct")["race_id"]) == {"2026-senate-MT"}


def test_a_poll_is_known_when_listed_or_after_the_usual_wait(polls):
    listed = pd.read_csv(DATA / "2026" / "generic_ballot_polls.csv", parse_dates=["listed_date"])
    generic = polls["office"] == "generic"
    assert set(polls.loc[generic, "known_on"]) <= set(listed["listed_date"])
    assert (polls["known_imputed"] == ~generic).all()
    wait = (polls["known_on"] - polls["end_date"])[~generic & (polls["end_date"] < "2026-10-20")]
    assert wait[polls["partisan"] != 0].min() > wait[polls["partisan"] == 0].max() > pd.Timedelta(0)
    assert polls["known_on"].max() == pd.Timestamp("2026-11-01")
