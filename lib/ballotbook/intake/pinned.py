"""Past polls of November races and of the generic ballot, from every source, each counted once."""

import pandas as pd

from ballotbook.history.days import election_dates, middle
from ballotbook.history.races import races, results
from ballotbook.intake.early import (
    read_generic_polls,
    read_governor_polls,
    read_nameless_polls,
    read_upshot_polls,
)
from ballotbook.intake.fte import read_campaign_polls, read_closing_margins, read_final_polls
from ballotbook.intake.layout import POPULATION_RANK, in_layout, likely_release, with_sponsor
from ballotbook.intake.nominees import QUESTION, side_shares
from ballotbook.intake.pollsters import reconcile
from ballotbook.intake.screens import screen
from ballotbook.sources.race_returns import PLACE
from ballotbook.store import cached

FIRST_CYCLE = 1990
# The two files that are matched on a race's result count its minor candidates a little differently.
MARGIN_TOLERANCE = 0.005


@cached
def past_polls() -> pd.DataFrame:
    """One question for each poll and race, 1990 to 2024, in the one layout."""
    return in_layout(screened_polls().query("dropped == ''"))


@cached
def screened_polls() -> pd.DataFrame:
    """Every question in the sources, and in `dropped` the reason for leaving it out, if any."""
    detailed = pd.concat([read_nameless_polls(), read_final_polls()], ignore_index=True)
    others = [read_campaign_polls(), read_upshot_polls(), read_governor_polls()]
    answers = pd.concat([detailed, *others, read_generic_polls()], ignore_index=True)
    contests = _with_generic_ballot(races())
    questions = answers.drop_duplicates(QUESTION).drop(columns=["candidate", "party", "pct"])
    questions = questions.merge(
        side_shares(answers, contests), how="left", on=QUESTION, validate="one_to_one"
    )
    closing = _with_shares(_place_margins(read_closing_margins(), contests), questions)
    questions = pd.concat([questions, closing], ignore_index=True)
    questions = questions.assign(
        cycle=questions["cycle"].astype("Int64"),
        pollster=reconcile(questions["pollster"]),
        population=questions["population"].where(questions["population"].isin(POPULATION_RANK), ""),
        sample_size=questions["sample_size"].where(questions["sample_size"] > 0),
        tracking=questions["tracking"].eq(True),
        hypothetical=questions["hypothetical"].eq(True),
        margin_only=questions["margin_only"].eq(True),
    )
    questions = _with_dates(with_sponsor(questions.assign(sponsor=_sponsors(questions))))
    return questions.assign(dropped=screen(questions))


def _with_generic_ballot(contests: pd.DataFrame) -> pd.DataFrame:
    contests = contests[(contests["cycle"] >= FIRST_CYCLE) & (contests["cycle"] % 2 == 0)]
    generic = pd.DataFrame({"cycle": contests["cycle"].unique()}).assign(
        race_id=lambda table: table["cycle"].map("{}-generic-US".format),
        office="generic", state="US", district=0, contested=True, rule="plurality",
        dem_side="D", rep_side="R", dem_candidate="", rep_candidate="",
    )  # fmt: skip
    contests = contests[[*generic.columns, "fte_race_id"]]
    contests = contests.assign(fte_race_id=pd.to_numeric(contests["fte_race_id"]).astype(float))
    return pd.concat([contests, generic], ignore_index=True)


def _place_margins(margins: pd.DataFrame, contests: pd.DataFrame) -> pd.DataFrame:
    """Find each margin's race: by id, or else as the only one in that place with that result."""
    contests = contests[
        contests["contested"] & (contests["dem_side"] + contests["rep_side"] == "DR")
    ]
    outcomes = results().set_index("race_id")
    actual = 100 * (2 * outcomes["dem_share"] - 1) * (1 - outcomes["other_share"].fillna(0))
    pairs = margins.reset_index().merge(contests, on=PLACE[1:], suffixes=("_listed", ""))
    gap = (pairs["race_id"].map(actual) - pairs["actual_margin"]).abs()
    undated = pairs["fte_race_id_listed"].isna()
    pairs = pairs[
        (pairs["fte_race_id_listed"] == pairs["fte_race_id"]) | undated & (gap < MARGIN_TOLERANCE)
    ]
    found = pairs.drop_duplicates("index", keep=False).set_index("index")
    placed = margins.drop(columns="actual_margin").join(found[["race_id", "dem_side", "rep_side"]])
    days_left = pd.to_timedelta(found["days_left"], unit="D")
    return placed.assign(
        cycle=placed["cycle"].fillna(found["cycle"]),
        field_date=election_dates(found["cycle"]) - days_left,
    )


def _with_shares(margins: pd.DataFrame, questions: pd.DataFrame) -> pd.DataFrame:
    """Take shares from another file's copy of the question, or else spread the margin around the
    usual total of the two parties, as measured before the first backtest."""
    details = ["dem_pct", "rep_pct", "end_date", "population"]
    copies = questions.groupby(["race_id", "question"])[details].first()
    table = margins.join(copies, on=["race_id", "question"])
    early = table[table["cycle"] < 2010]
    total = (early["dem_pct"] + early["rep_pct"]).groupby(early["office"]).median()
    total = table["office"].map(total)
    agrees = (table["dem_pct"] - table["rep_pct"] - table["margin"]).abs() <= 0.5
    return table.assign(
        dem_pct=table["dem_pct"].where(agrees, (total + table["margin"]) / 2),
        rep_pct=table["rep_pct"].where(agrees, (total - table["margin"]) / 2),
        margin_only=~agrees,
    )


def _sponsors(questions: pd.DataFrame) -> pd.Series:
    """A party mark on a firm's name stands for a sponsor, unless its polls seldom have one."""
    told = questions[questions["leaning"].isna() & (questions["cycle"] < 2018)]
    sponsored = told["sponsor"].notna().groupby(told["pollster"]).mean()
    for_hire = questions["pollster"].map(sponsored).fillna(1.0) >= 0.5
    return questions["sponsor"].fillna(questions["leaning"].where(for_hire))


def _with_dates(questions: pd.DataFrame) -> pd.DataFrame:
    """Fill in whichever of the middle, the end and the day of publication a file lacks.

    A recorded listing day is kept even where polls were entered in bulk, long after the event:
    it is the first day on which they are known to have been public.
    """
    end = questions["end_date"]
    start = questions["start_date"].where(questions["start_date"] <= end)
    half = (end - middle(start, end)).median()
    field = questions["field_date"].fillna(middle(start, end)).fillna(end - half)
    end = end.fillna(field + half)
    table = questions.assign(start_date=start, field_date=field.clip(upper=end), end_date=end)
    dated = table.dropna(subset=["cycle", "end_date"])
    return table.assign(
        known_on=table["listed_date"].clip(lower=end).fillna(likely_release(dated)),
        known_imputed=table["listed_date"].isna(),
    )
