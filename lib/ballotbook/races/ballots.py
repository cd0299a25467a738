"""A day's races with their features: from history, or from a folder and what is stored for it.

The past is fitted and the present is read. `past_tables` holds all that a folder's races need of
earlier elections, so news costs a forecast, and never a fit or a download.
"""

from datetime import date

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ballotbook.history import president_results as presidential
from ballotbook.history.folder.checks import check_folder
from ballotbook.history.folder.lines import folder_leans, redrawn_states
from ballotbook.history.folder.races import folder_nominees, folder_races, folder_seats_not_up
from ballotbook.history.folder.results import DECIDED, FORECAST, with_identities, with_outcomes
from ballotbook.history.holders import holders_who_ran, unnamed_races
from ballotbook.history.incumbents import caucuses
from ballotbook.history.leans import leans, with_state_leans
from ballotbook.history.money import money
from ballotbook.history.people import YEARS_TO_LINK
from ballotbook.history.president_context import censuses
from ballotbook.history.races import (
    counted_seats,
    first_term,
    past_candidates,
    past_winners,
    races,
    results,
    seats_not_up,
)
from ballotbook.history.traits import on_same_lines, survey_of_last_lines, traits, with_traits
from ballotbook.history.view import View
from ballotbook.races import features
from ballotbook.races.nation import folder_nation, house_vote, national_history
from ballotbook.races.result import OFFICES
from ballotbook.reads import noting

type Tables = dict[str, pd.DataFrame]

LARGEST_MONEY_RATIO = 3.0


def past_features(view: View, first_year: int = 0) -> pd.DataFrame:
    """Every race in history up to the view's cycle that has a presidential lean, by race id."""
    placed = _placed(view)
    wanted = placed[placed["lean"].notna() & (placed["cycle"] >= first_year)]
    congress = features.with_records(wanted, _records(view, placed))
    contests = view(presidential.contests).query("cycle >= @first_year")
    president = features.presidency(
        contests, view(presidential.results), view(presidential.nominees)
    )
    return features.race_features(pd.concat([congress, president]), view(traits), house_vote(view))


def ballot_tables(view: View) -> Tables:
    """The races and rules of the view's own cycle, as history has them.

    History counts an odd year's winners among the seats not up, so their races carry no seat.
    """
    table, not_up = past_features(view, view.cycle - 1), view(seats_not_up)
    is_over = table["election_date"] <= pd.Timestamp(view.as_of)
    table = table.assign(
        status=np.where(is_over, DECIDED, FORECAST),
        folder_votes=np.nan,
        contested=table["contested"] & ~is_over,
        result_share=expit(table["actual"]),
        provisional=False,
        seats=table["seats"].mask(table["odd_year"], 0),
    )
    return {
        "races": table,
        "nation": national_history(view).tail(1),
        "seats_not_up": not_up[not_up["cycle"] == view.cycle].drop(columns="known_on"),
        "runoffs": _runoff_record(view),
    }


def past_tables(view: View) -> Tables:
    """What a cycle with a folder needs of earlier ones, by person and by place."""
    cycle, past, census = view.cycle, _records(view, _placed(view)), view(censuses)
    districts = view(leans).query(f"race_id.str.startswith('{cycle - 2}-house')")
    candidates = view(past_candidates).query(f"cycle >= {cycle - 1 - YEARS_TO_LINK}")
    outcomes = view(presidential.results).query(f"cycle >= {cycle - 9}")
    return past | {
        "runs": past["runs"].query(f"cycle >= {cycle - 1 - features.RECORD_YEARS}"),
        "seats": past["seats"].filter(like=str(cycle - 2), axis="index"),
        "candidates": candidates.drop(columns="known_on"),
        "districts": districts[["race_id", "election", "dem_share"]],
        "outcomes": outcomes[["cycle", "place", "dem_share", "votes", "known_on"]],
        "nominees": view(presidential.nominees).tail(1),
        "census": census[census["year"] == census["year"].max()],
        "survey": survey_of_last_lines(cycle),
        "nation": national_history(view).tail(1),
        "runoffs": _runoff_record(view),
    }


def folder_tables(cycle: int, day: date, past: Tables) -> Tables:
    """As `ballot_tables`, from the folder as it stood on the day and its `past_tables`."""
    with noting():  # A check changes no result, so what it reads stays out of the keys.
        check_folder(cycle)
    ballot = with_outcomes(folder_races(cycle, day), cycle, day)
    seats = with_identities(ballot.query("office != 'president'"), past["candidates"])
    seats = seats.assign(
        first_term=first_term(seats, past["winners"]),
        independent_caucus=seats["race_id"].map(caucuses()).fillna("O"),
    )
    votes = with_state_leans(folder_leans(cycle, day, past["districts"]), seats, past["outcomes"])
    seats = seats.set_index("race_id")
    seats = seats.join(features.lean_columns(votes, seats["cycle"]))
    table = features.with_records(seats.assign(actual=np.nan, ahead=np.nan), past)
    if (ballot["office"] == "president").any():
        table = pd.concat([table, _folder_presidency(cycle, day, past, ballot)])
    survey = on_same_lines(past["survey"], redrawn_states(cycle, day))
    placed = table.reset_index().assign(lean=logit(table["presidential_share"]).to_numpy())
    make_up = with_traits(placed, past["census"], lambda _: survey)
    return {
        "races": features.race_features(table, make_up, pd.Series(dtype=float)),
        "nation": folder_nation(cycle, day, past["nation"]),
        "seats_not_up": counted_seats(folder_seats_not_up(cycle, day)).drop(columns="known_on"),
        "runoffs": past["runoffs"],
    }


def _folder_presidency(cycle: int, day: date, past: Tables, ballot: pd.DataFrame) -> pd.DataFrame:
    ticket = pd.DataFrame([folder_nominees(cycle, day) | {"cycle": cycle}])
    nominees = pd.concat([past["nominees"], ticket])
    places = features.presidency(presidential.folder_contests(cycle), past["outcomes"], nominees)
    return places.join(ballot.set_index("race_id")[["status", "new_lines", "retired"]])


def _placed(view: View) -> pd.DataFrame:
    """Congress and governors, with their leans, money and results."""
    unnamed = view(unnamed_races).drop(columns="holder_ran")
    unnamed = unnamed.drop_duplicates("race_id", keep="last").set_index("race_id")
    named = view(races).set_index("race_id").assign(new_lines=unnamed["new_lines"])
    ballot = pd.concat([unnamed.drop(named.index, errors="ignore"), named])
    lean = features.lean_columns(view(leans), ballot["cycle"])
    # The House of 2004 only gives the members of 2006 a record. Two states redrew in between.
    same_lines = lean.loc[lean.index.str.match(r"2006-house-(?!GA|TX)"), ["lean_then"]]
    lean = pd.concat([lean, same_lines.rename(index=lambda race: race.replace("2006", "2004"))])
    funds = view(money).set_index("race_id")[["dem_money", "rep_money"]].clip(lower=1)
    ratio = np.log(funds["dem_money"] / funds["rep_money"])
    table = ballot.join(lean, how="inner").assign(
        actual=logit(view(results).set_index("race_id")["dem_share"]),
        money=ratio.clip(-LARGEST_MONEY_RATIO, LARGEST_MONEY_RATIO),
    )
    return table.assign(ahead=features.ran_ahead(table, house_vote(view)))


def _records(view: View, placed: pd.DataFrame) -> Tables:
    return {
        "runs": features.nominee_runs(placed)[["person", "cycle", "office", "ahead", "lean_then"]],
        "seats": placed.loc[placed["office"] == "house", ["ahead", "lean_then"]],
        "winners": view(past_winners).drop(columns="known_on"),
        "holders": _chance_of_running(view(holders_who_ran)),
    }


def _chance_of_running(holders: pd.DataFrame) -> pd.DataFrame:
    """By office. It starts from four in five, which matters only while the record is short."""
    counts = holders.groupby("office")["holder_ran"].agg(["sum", "size"])
    counts = counts.reindex(OFFICES, fill_value=0)
    return ((counts["sum"] + 4) / (counts["size"] + 5)).to_frame("holder_ran")


def _runoff_record(view: View) -> pd.DataFrame:
    """What minor candidates take where a majority is needed, and how far runoffs have swung."""
    table = view(results).merge(view(races)[["race_id", "office", "rule"]], validate="one_to_one")
    minor = table["other_share"][table["rule"] == "runoff"]
    swings = logit(table["runoff_share"]) - logit(table["dem_share"])
    typical = np.sqrt((swings**2).groupby(table["rule"]).mean())
    record = {
        "other_share": minor[table["office"] != "house"].median(),
        "house_other_share": minor[table["office"] == "house"].median(),
        "runoff_swing": typical.get("runoff"),
        "first_round_swing": typical.get("first_round"),
        "runoffs": swings.count(),
    }
    return pd.DataFrame([record], dtype=float).fillna(0.0)
