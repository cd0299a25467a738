"""However the same returns are saved or spoilt, the score is the same or the cause is named."""

import made_up_returns as made_up
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ballotbook.errors import BallotBookError
from ballotbook.scorecard.files import score_files

PARTS = ["dem_votes", "rep_votes", "other_votes", "left_out_votes"]
SEEDS = st.integers(0, 2**32)


def scored(folder, rows, rng):
    """The race and its account, against a forecast that may or may not name the nominees."""
    made_up.write_forecast(folder, *rng.choice([("", ""), ("Alder", "Rowan"), ("Ada Alder", "")]))
    card = score_files(folder, made_up.save(rows, folder / "returns.csv")).card
    account = card.accounts.iloc[0]
    in_file = pd.to_numeric(rows["votes"], errors="coerce").sum()
    assert account[PARTS].sum() == account["file_votes"] == in_file
    assert bool(account["left_out_votes"]) == bool(account["left_out_causes"])
    return card.by_race.iloc[0], account


def truth(plain):
    dem, rep, other = plain.groupby("who")["votes"].sum()[["D", "R", "L"]]
    return [dem, rep, other], dem / (dem + rep), "D" if dem > rep else "R"


@settings(max_examples=30)
@given(SEEDS)
def test_the_same_votes_in_any_form_give_the_same_final_score(tmp_path_factory, seed):
    rng = np.random.default_rng(seed)
    plain = made_up.by_county(rng)
    race, account = scored(tmp_path_factory.mktemp("same"), made_up.rewritten(plain, rng), rng)
    votes, share, winner = truth(plain)
    assert account[PARTS[:3]].tolist() == votes
    assert (race["winner_party"], race["provisional"], account["status"]) == (
        winner,
        False,
        "final",
    )
    assert race["actual_share"] == pytest.approx(share)


def here(rows, rng):
    return rows["county"] == rng.choice(["Birch", "Cedar", "Elm"])


def one_sides(rows, rng):
    return here(rows, rng) & (rows["who"] == rng.choice(["D", "R"]))


def overwritten(column, value):
    return lambda rows, rng: rows.assign(
        **{column: rows[column].astype(object).mask(one_sides(rows, rng), value)}
    )


def with_a_strange_total(rows, _):
    total = made_up.totals(rows[rows["county"] == "Cedar"], "precinct", "9999")
    return pd.concat([rows, total])


SPOILINGS = {
    "a county is missing": lambda rows, rng: rows[~here(rows, rng)],
    "a side is missing from a county": lambda rows, rng: rows[~one_sides(rows, rng)],
    "a row is missing": lambda rows, rng: rows.drop(rows.index[one_sides(rows, rng)][0]),
    "half is counted": lambda rows, _: rows.assign(votes=rows["votes"] // 2),
    "counts are unreadable": overwritten("votes", "12O5"),
    "counts are blank": overwritten("votes", ""),
    "counts are masked": overwritten("votes", "*"),
    "counts are nought": overwritten("votes", 0),
    "a name is unlike": overwritten("candidate", "Slate of Electors"),
    "a total is not called one": with_a_strange_total,
}


@pytest.mark.parametrize("spoil", SPOILINGS.values(), ids=SPOILINGS)
@settings(max_examples=4)
@given(SEEDS)
def test_spoilt_returns_give_the_same_score_or_are_partial(tmp_path_factory, spoil, seed):
    rng = np.random.default_rng(seed)
    plain = made_up.by_county(rng)
    rows = spoil(made_up.rewritten(plain, rng), rng)
    try:
        race, account = scored(tmp_path_factory.mktemp("spoilt"), rows, rng)
    except BallotBookError as refusal:
        assert "PARTIAL count" in str(refusal)
        return
    _, share, winner = truth(plain)
    if account["status"] == "partial":
        assert account["reason"] and race["provisional"]
        assert race["winner_party"] in (winner, "")
    else:
        assert race["actual_share"] == pytest.approx(share, abs=0.0025)
        assert race["winner_party"] == winner
