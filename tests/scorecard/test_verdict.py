"""Version 1 against the results of 2026. The expected figures were worked out apart from this
package, on the provisional results: certified ones may move them."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from ballotbook.paths import DATA
from ballotbook.scorecard import verdict
from ballotbook.scorecard.files import score_files

OCTOBER = date(2026, 10, 22)
# Brier score, share error and coverage, for the Senate, governors and the House.
OURS = {
    OCTOBER: [(0.0980, 2.98, 53), (0.0719, 2.87, 74), (0.0559, 3.64, 56)],
    verdict.EVE: [(0.0862, 2.73, 56), (0.0625, 2.75, 71), (0.0545, 3.56, 57)],
}
TURNOUT_FIRST = [(0.0924, 3.40, 59), (0.0763, 2.92, 82), (0.0546, 3.75, 65)]
BRIER = {
    "electindex": {"senate": 0.0574, "governor": 0.0393, "house": 0.0369},
    "votehub": {"senate": 0.0710, "governor": 0.0513, "house": 0.0403},
    "splitticket": {"senate": 0.0594, "house": 0.0420},
    "fiftyplusone": {"senate": 0.0641, "house": 0.0436},
    "ddhq": {"senate": 0.0770, "governor": 0.0609, "house": 0.0465},
    "polymarket": {"senate": 0.0593},
    "kalshi": {"senate": 0.0594},
}


@pytest.fixture(scope="module")
def blind():
    return verdict.blind(rivals=True)


def rounded(table, prefix=""):
    rows = table.query("office != 'all'")[
        [prefix + n for n in ("brier", "share_mae", "coverage80")]
    ]
    return [(round(b, 4), round(100 * e, 2), round(100 * c)) for b, e, c in rows.to_numpy()]


def test_version_1_scores_as_was_worked_out_apart(blind):
    assert blind.card.scores["races"].tolist() == [35, 36, 415, 486]
    assert rounded(blind.card.scores) == OURS[verdict.EVE]
    held = blind.chambers[["actual_seats", "actual_rep_seats", "uncalled"]]
    assert held.to_numpy().tolist() == [[56, 44, 0], [30, 20, 0], [260, 173, 2]]


def test_the_league_table_is_as_was_worked_out_apart(blind):
    first = blind.against.query("peer == 'turnout-first'")
    assert rounded(first) == TURNOUT_FIRST and rounded(first, "our_") == OURS[OCTOBER]
    others = blind.against.query("peer != 'turnout-first' and office != 'all'").set_index("office")
    assert {p: rows["brier"].round(4).to_dict() for p, rows in others.groupby("peer")} == BRIER
    assert others.query("days_apart > 0")[["peer", "days_apart"]].to_dict("index") == {
        "house": {"peer": "splitticket", "days_apart": 2}
    }


def test_turnout_scores_as_was_worked_out_apart():
    card = verdict.blind(OCTOBER).card
    places, errors = card.by_place.set_index("place"), card.turnout_scores.set_index("level")["mae"]
    assert places.loc["US", ["turnout", "actual"]].tolist() == pytest.approx(
        [0.478, 0.494], abs=5e-4
    )
    assert errors["state"] == pytest.approx(0.0230, abs=5e-5)
    first = pd.read_csv(DATA / "2026" / "peer_state_turnout.csv", index_col=0)["cvap_turnout"]
    assert (first - places["actual"]).abs().mean() == pytest.approx(0.0270, abs=5e-5)


def test_county_turnout_scores_as_was_worked_out_apart(tmp_path):
    """That sum shared a state's whole total among its counted counties. The project's own file
    leaves room for the three that have no count, which adds 0.02 of a point."""
    rows = pd.read_csv(DATA / "2026" / "ballots.csv", dtype={"fips": str})
    states, counties = rows[rows["fips"].isna()].set_index("state"), rows.dropna(subset="fips")
    stretch = states["ballots"] / counties.groupby("state")["ballots"].sum()
    ballots = (counties["ballots"] * counties["state"].map(stretch)).round().astype(int)
    counties.assign(ballots=ballots).to_csv(tmp_path / "ballots.csv", index=False)
    card = score_files(verdict.BLIND_RELEASE / str(OCTOBER), ballots=tmp_path / "ballots.csv").card
    assert card.turnout_scores["mae"].item() == pytest.approx(0.0297, abs=5e-5)


@pytest.mark.parametrize("day", OURS)
def test_what_is_kept_beside_the_release_is_of_the_same_forecast(day):
    ends = verdict.released("steps", day).groupby("race_id")["share"].last()
    shares = verdict.released("races", day).set_index("race_id")["dem_share"].dropna()
    assert (ends - shares).abs().max(skipna=False) < 1e-5
    seats = verdict.released("seats", day)
    means = (seats["dem"] * seats["simulations"]).groupby(seats["office"]).sum() / 20_000
    released = verdict.released("chambers", day).set_index("office")["dem_seats_mean"]
    assert means.to_dict() == pytest.approx(released.to_dict())


def test_the_likely_cause_is_the_part_that_pushed_the_way_of_the_miss():
    parts = [(0.03, 0.01, 0), (0.01, 0.03, 0), (0.03, -0.02, -0.025), (0.01, 0, 0.04), [np.nan] * 3]
    races = pd.DataFrame(parts, columns=verdict.PARTS).assign(poll_weight=[0, 0, 0.9, 0.1, 0])
    causes = verdict.likely_cause(races.assign(error=races[verdict.PARTS].sum(axis=1)))
    assert causes.fillna("").tolist() == [
        "The nation", "Its state", "Its polls", "Its fundamentals", "",
    ]  # fmt: skip


def test_knowing_the_nation_cures_a_uniform_miss_and_no_other():
    rng = np.random.default_rng(1)
    draws = pd.DataFrame(
        np.add([0.45, 0.49, 0.56], rng.normal(0, 0.02, (500, 1))), columns=[*"abc"]
    )
    races = pd.DataFrame({"race_id": [*"abc"], "actual_share": [0.47, 0.52, 0.60]})
    told = verdict.knowing_the_nation(races.assign(office="house", dem_won=[0, 1, 1]), draws)
    assert told["dem_share"].tolist() == pytest.approx([0.48, 0.52, 0.59])
    assert told["dem_win_prob"].tolist() == [0, 1, 1]


def test_turnout_moves_the_vote_only_where_it_surprises_unevenly():
    counties = pd.DataFrame({"state": ["OH", "OH", "PA", "PA"], "actual": [0.6, 0.4, 0.7, 0.7]})
    counties = counties.assign(cvap=100, turnout=0.5, dem_share=[0.8, 0.3] * 2)
    shift = verdict.turnout_shift(counties)
    assert shift[["OH", "PA"]].tolist() == pytest.approx([0.05, 0])


def test_release_v2_holds_that_versions_first_replay():
    """In the Senate and among governors, where the same races are scored."""
    first = pd.read_csv(DATA / "releases/first-replay.csv").query("as_of == '2026-11-02'")
    frozen = score_files(DATA / "releases/v2/2026-11-02").card.scores
    errors = [t.set_index("office")["share_mae"][["senate", "governor"]] for t in (first, frozen)]
    assert errors[0].tolist() == pytest.approx(errors[1].tolist(), abs=1e-5)
