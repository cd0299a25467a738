"""A forecast's tables set against the results of the election."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ballotbook.history.ballot_table import UNKNOWN_PLACE
from ballotbook.races.result import OFFICES
from ballotbook.stats.scores import calibration, losses, score
from ballotbook.uploads.results import UNKNOWN_RACE

FORECASTS = [
    "race_id", "office", "state", "dem_side", "rep_side", "dem_win_prob", "dem_share",
    "share_lo80", "share_hi80",
]  # fmt: skip
RESULTS = ["race_id", "winner_party", "actual_share", "provisional", "unfit", "awaits"]
ACCOUNTS = [
    "race_id", "runoff", "status", "reason", "actual_share", "file_votes", "dem_votes", "rep_votes",
    "other_votes", "left_out_votes", "left_out_causes", "votes_at_stake", "expected_votes",
]  # fmt: skip
REST_OF_THE_COUNT = "the rest of a partial count"
PARTS = ["national_part", "state_part", "race_part"]
TURNOUT = ["turnout", "turnout_lo80", "turnout_hi80"]
UNCOUNTED_PLACE = "no count of ballots"


@dataclass(frozen=True)
class Scorecard:
    """Each field is one output table. Errors are the result less the forecast."""

    scores: pd.DataFrame
    by_race: pd.DataFrame
    calibration: pd.DataFrame
    misses: pd.DataFrame
    turnout_scores: pd.DataFrame
    by_place: pd.DataFrame
    left_out: pd.DataFrame
    accounts: pd.DataFrame  # empty unless the results are returns, with a row for each candidate


def make_scorecard(
    races: pd.DataFrame,
    results: pd.DataFrame,
    accounts: pd.DataFrame,
    places: pd.DataFrame,
    ballots: pd.DataFrame,
) -> Scorecard:
    """`places` are from `turnout_places`; `ballots` may be empty."""
    by_race, races_left_out = compare_races(races, results)
    by_place, places_left_out = compare_turnout(places, ballots)
    return Scorecard(
        scores=score_races(by_race),
        by_race=by_race,
        calibration=calibration(called(by_race)["dem_win_prob"], called(by_race)["dem_won"]),
        misses=find_misses(by_race),
        turnout_scores=score_turnout(by_place),
        by_place=by_place,
        left_out=pd.concat([races_left_out, places_left_out], ignore_index=True),
        accounts=accounts,
    )


def compare_races(races: pd.DataFrame, results: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Forecast and result for each race that is scored, and why each of the rest is not.

    One-party seats would flatter the scores, so they count only if the certain call was wrong.
    A race that `awaits` a runoff or more votes may have no winner yet, but it has a share.
    """
    results = results.reindex(columns=RESULTS).astype({"awaits": str})
    table = races[FORECASTS].merge(results, how="outer", on="race_id", indicator="found")
    uncalled = table["winner_party"] == ""
    table["dem_won"] = (table["winner_party"] == table["dem_side"]).astype(float).mask(uncalled)
    # Right after a runoff or in a three-way race, but otherwise the sign of a slip in the file.
    trails = (table["actual_share"] - 0.5) * (table["dem_won"] - 0.5) < 0
    unfit = table.pop("unfit").fillna("")
    table["actual_share"] = table["actual_share"].where(unfit == "")
    one_party = table["dem_share"].isna()
    was_known = table["dem_win_prob"].isin([0, 1]) & table["share_lo80"].isna() & ~one_party
    awaits = table.pop("awaits").fillna("")
    share_only = (awaits != "") & table["actual_share"].notna() & ~one_party
    reason = pd.Series("", index=table.index).case_when(
        [
            (table["found"] == "right_only", UNKNOWN_RACE),
            (table["found"] == "left_only", "not in the results"),
            (was_known, "decided before the forecast"),
            (
                uncalled & ~share_only & (awaits == REST_OF_THE_COUNT),
                "uncalled, in a partial count",
            ),
            (uncalled & ~share_only, "uncalled"),
            (one_party & (table["dem_won"] == table["dem_win_prob"]), "one-party seat"),
        ]
    )
    scored = table[reason == ""].drop(columns="found").astype({"provisional": bool})
    scored["error"] = scored["actual_share"] - scored["dem_share"]
    scored = scored.join(losses(scored)[["brier", "log_loss", "coverage80"]])
    scored["winner_trails"] = trails[scored.index]
    scored = scored.join(split_errors(scored["error"].dropna(), scored["state"]))
    uncounted = (reason == "") & table["actual_share"].isna()
    reason = reason.mask(uncounted, unfit.replace("", "no counts") + ": only the winner is scored")
    reason = reason.mask(uncalled & share_only, "awaits " + awaits + ": only the share is scored")
    scored = scored.astype({"dem_won": "Int64"}).reset_index(drop=True)
    return scored, _left_out(table["race_id"], reason)


def called(races: pd.DataFrame) -> pd.DataFrame:
    return races.dropna(subset="dem_won").astype({"dem_won": int})


def split_errors(error: pd.Series, state: pd.Series) -> pd.DataFrame:
    """Three parts that sum to each race's error.

    The national part is the mean error. A state's part is the mean of what is left in its races,
    shrunk where they are few or disagree, so that one odd race is not blamed on its state.
    """
    national = error.mean()
    left = error - national
    states = left.groupby(state)
    mean, races = states.transform("mean"), states.transform("size")
    spare = len(left) - states.ngroups
    within = ((left - mean) ** 2).sum() / spare if spare else np.inf
    between = max((left**2).mean() - within, 0.0)
    state_part = mean * (between / (between + within / races)).fillna(0.0)
    return pd.DataFrame(
        {"national_part": national, "state_part": state_part, "race_part": left - state_part}
    )


def by_office(races: pd.DataFrame) -> dict[str, pd.DataFrame]:
    groups = {office: races[races["office"] == office] for office in ("president", *OFFICES)}
    return {office: rows for office, rows in groups.items() if len(rows)} | {"all": races}


def score_races(by_race: pd.DataFrame) -> pd.DataFrame:
    """`races` have a winner, and `counted` ones a share; in `wrong_calls` the favourite lost."""
    rows = [
        {
            "office": office,
            **score(table),
            "races": table["dem_won"].count(),
            "counted": table["error"].count(),
            "wrong_calls": _wrong_call(table).sum(),
            "expected_wrong": (0.5 - (called(table)["dem_win_prob"] - 0.5).abs()).sum(),
            "provisional": table["provisional"].sum(),
        }
        for office, table in by_office(by_race).items()
    ]
    return pd.DataFrame(rows).astype({"races": int})


def find_misses(by_race: pd.DataFrame) -> pd.DataFrame:
    """Every wrong call and every share outside its 80% interval, the greatest surprise first."""
    table = by_race.assign(wrong_call=_wrong_call(by_race), outside80=by_race["coverage80"] == 0)
    table = table[table["wrong_call"] | table["outside80"]]
    table = table.assign(surprise=table["brier"].where(table["wrong_call"], 0))
    table = table.sort_values(["surprise", "error"], key=abs, ascending=False, ignore_index=True)
    outcome = ["winner_party", "actual_share", "provisional", "wrong_call", "outside80", "error"]
    return table[[*FORECASTS, *outcome, *PARTS]]


def winners_chance(races: pd.DataFrame) -> pd.Series:
    """The chance that the winner's side was given."""
    chance = races["dem_win_prob"]
    return chance.where(races["winner_party"] == races["dem_side"], 1 - chance)


def _wrong_call(table: pd.DataFrame) -> pd.Series:
    return ((table["dem_win_prob"] > 0.5) != (table["dem_won"] == 1)).fillna(False).astype(bool)


def turnout_places(counties: pd.DataFrame, states: pd.DataFrame) -> pd.DataFrame:
    """The counties, the states and the nation in one table. Some forecasts have none."""
    columns = ["level", "place", "state", "name", "cvap", *TURNOUT]
    if states.empty:
        return pd.DataFrame(columns=columns).astype(dict.fromkeys(["cvap", *TURNOUT], float))
    level = np.where(states["state"] == "US", "nation", "state")
    parts = [
        states.assign(level=level, place=states["state"], name=states["state"]),
        counties.assign(level="county", place=counties["fips"]),
    ]
    return pd.concat(parts, ignore_index=True)[columns]


def compare_turnout(
    places: pd.DataFrame, ballots: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Actual turnout takes the forecast's own denominator. The nation is the sum of the states,
    if all of them are given and it is not."""
    states = places.loc[places["level"] == "state", "place"]
    given = ballots[ballots["place"].isin(states) & (ballots["unfit"] == "")]
    given = given.dropna(subset="ballots")
    if len(given) == len(states) > 0 and "US" not in set(ballots["place"]):
        nation = ["US", given["ballots"].sum(), given["provisional"].any(), ""]
        ballots = pd.concat([ballots, pd.DataFrame([nation], columns=ballots.columns)])
    table = places.merge(ballots, how="outer", on="place", indicator="found")
    levels_given = table.loc[table["found"] == "both", "level"]
    table = table[(table["found"] != "left_only") | table["level"].isin(levels_given)]
    reason = pd.Series("", index=table.index).case_when(
        [
            (table["found"] == "right_only", UNKNOWN_PLACE),
            (table["ballots"].isna(), UNCOUNTED_PLACE),
            (table["unfit"] != "", table["unfit"]),
        ]
    )
    scored = table[reason == ""].astype({"provisional": bool})
    actual = scored["ballots"] / scored["cvap"]
    scored = scored.drop(columns=["found", "ballots", "unfit"]).assign(
        actual=actual,
        error=actual - scored["turnout"],
        coverage80=actual.between(scored["turnout_lo80"], scored["turnout_hi80"]).astype(float),
    )
    return scored.reset_index(drop=True), _left_out(table["place"], reason)


def score_turnout(by_place: pd.DataFrame) -> pd.DataFrame:
    size = by_place["error"].abs()
    levels = by_place.assign(size=size, weighted=size * by_place["cvap"]).groupby("level")
    table = levels.agg(
        places=("place", "size"),
        mae=("size", "mean"),
        mean_error=("error", "mean"),
        coverage80=("coverage80", "mean"),
        provisional=("provisional", "sum"),
    )
    table.insert(2, "weighted_mae", levels["weighted"].sum() / levels["cvap"].sum())
    return table.sort_values("places").reset_index()


def _left_out(names: pd.Series, reason: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"id": names, "reason": reason}, dtype=str)[reason != ""]
