"""Which questions to leave out, so that each poll of the nominees counts once."""

from collections.abc import Callable

import pandas as pd

from ballotbook.history.days import election_dates
from ballotbook.intake.early import GENERIC_FILE, GOVERNOR_FILE, NAMELESS_FILE
from ballotbook.intake.fte import CAMPAIGN_FILES, CLOSING_FILE, FINAL_FILE
from ballotbook.intake.layout import POPULATION_RANK

FIRST_FULL_CYCLE = 2018
NAMELESS_CYCLES = (2014, 2016)
CLOSING_DAYS = 61
# Where two files hold a poll, the one that names its pollster and sponsor is preferred.
PREFERENCE = {CLOSING_FILE: 0, FINAL_FILE: 2, GOVERNOR_FILE: 3, GENERIC_FILE: 3, NAMELESS_FILE: 3}


def screen(questions: pd.DataFrame) -> pd.Series:
    """The first reason to drop each question, or "" if there is none."""
    screens: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
        "a fuller file covers that cycle": _superseded,
        "not a November election in an even year": _other_election,
        "not the two nominees of a contested race": lambda table: table["race_id"].isna(),
        "impossible shares or dates": _impossible,
        "a campaign's own poll, party not given": lambda table: table["sponsor"] == "unknown",
        "too early to trust without candidates' names": _unnamed_and_early,
        "another question of the same poll": other_question,
        "already held from another file": _held_elsewhere,
        "overlaps an earlier wave of a tracking poll": overlapping_wave,
    }
    reasons = pd.Series("", index=questions.index)
    for reason, drops in screens.items():
        dropped = drops(questions[reasons == ""]).fillna(False).astype(bool)
        reasons[dropped.index[dropped]] = reason
    return reasons


def _superseded(table: pd.DataFrame) -> pd.Series:
    recent = (table["cycle"] >= FIRST_FULL_CYCLE) & ~table["source"].isin(CAMPAIGN_FILES)
    return recent | (table["source"] == NAMELESS_FILE) & ~table["cycle"].isin(NAMELESS_CYCLES)


def _other_election(table: pd.DataFrame) -> pd.Series:
    table = table.dropna(subset="cycle")
    november = election_dates(table["cycle"])
    return (table["cycle"] % 2 == 1) | (table["election_date"].fillna(november) != november)


def _impossible(table: pd.DataFrame) -> pd.Series:
    shares = table[["dem_pct", "rep_pct"]]
    possible = (shares > 0).all(axis=1) & (shares.sum(axis=1) <= 101)
    return ~(possible & (table["field_date"] < election_dates(table["cycle"])))


def _unnamed_and_early(table: pd.DataFrame) -> pd.Series:
    """Before June, a poll that gives only parties may be of candidates who lost a primary."""
    before_june = (table["end_date"].dt.year < table["cycle"]) | (table["end_date"].dt.month < 6)
    return (table["source"] == GOVERNOR_FILE) & before_june


def other_question(table: pd.DataFrame) -> pd.Series:
    """Prefer likely voters, then a ranked choice's last round, then the fullest real ballot."""
    ranked = table.assign(
        voters=table["population"].map(POPULATION_RANK),
        early_round=-table["round"].fillna(0),
        thinness=table["answers"].where(table["rule"] == "ranked_choice", -table["answers"]),
        smallness=-table["sample_size"],
    ).sort_values(["voters", "hypothetical", "early_round", "thinness", "smallness", "question"])
    again = ranked.duplicated(["source", "poll", "race_id"])
    # Files without poll ids can list one poll for each population, or under two labels.
    without_ids = ranked["source"].isin([GOVERNOR_FILE, GENERIC_FILE])
    named = ranked["pollster"] != ""
    same_firm = named & ranked.duplicated(["source", "race_id", "pollster", "end_date"])
    same_figures = ranked.duplicated(["source", "race_id", "end_date", "dem_pct", "rep_pct"])
    return again | without_ids & (same_firm | same_figures)


def _held_elsewhere(table: pd.DataFrame) -> pd.Series:
    """The file of closing polls is complete for the races in it, so it rules their last weeks.
    Otherwise two rows are one poll if their dates nearly agree, and their firms or margins do."""
    table = table[~table["source"].isin(CAMPAIGN_FILES)]
    closing = table["source"] == CLOSING_FILE
    days_left = (election_dates(table["cycle"]) - table["field_date"]).dt.days
    covered = table["race_id"].isin(table.loc[closing, "race_id"]) & (days_left < CLOSING_DAYS)
    held = covered & ~closing
    rest = table[~held].assign(
        preference=table["source"].map(PREFERENCE).fillna(1),
        margin=table["dem_pct"] - table["rep_pct"],
    )[["race_id", "preference", "field_date", "pollster", "margin"]]
    pairs = rest.reset_index().merge(rest, on="race_id", suffixes=("", "_other"))
    same_firm = (pairs["pollster"] == pairs["pollster_other"]) & (pairs["pollster"] != "")
    same = (
        (pairs["preference"] > pairs["preference_other"])
        & ((pairs["field_date"] - pairs["field_date_other"]).dt.days.abs() <= 2)
        & (same_firm | ((pairs["margin"] - pairs["margin_other"]).abs() <= 0.5))
    )
    return held | table.index.isin(pairs.loc[same, "index"])


def overlapping_wave(table: pd.DataFrame) -> pd.Series:
    """Waves are taken in the order they became known, so a later one never displaces an earlier."""
    waves = table[table["tracking"]].sort_values(["known_on", "end_date"], kind="stable")
    overlaps = pd.Series(False, index=waves.index)
    for _, tracker in waves.dropna(subset="start_date").groupby(["race_id", "pollster"]):
        kept: list[pd.Interval] = []
        for wave in tracker.itertuples():
            days = pd.Interval(wave.start_date, wave.end_date, closed="both")
            if any(days.overlaps(earlier) for earlier in kept):
                overlaps[wave.Index] = True
            else:
                kept.append(days)
    return overlaps
