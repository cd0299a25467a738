"""Every November race for the Senate, a governorship or the House, and its result."""

from datetime import date

import numpy as np
import pandas as pd

from ballotbook.calendar import (
    BACKTEST_CYCLES,
    closed_cycles,
    fitting_day,
    president_party,
)
from ballotbook.history.days import cycle_starts, day_in, year_end
from ballotbook.history.folder.news import RULES
from ballotbook.history.folder.races import folder_races, folder_seats_not_up
from ballotbook.history.folder.results import (
    as_returns,
    folder_results,
    with_identities,
    with_winners_named,
)
from ballotbook.history.incumbents import caucuses, incumbency
from ballotbook.history.past_races import past_races, race_ids
from ballotbook.history.people import identified_returns, winners
from ballotbook.history.schema import (
    DATE,
    FLAG,
    TEXT,
    WHOLE,
    Column,
    checked,
    in_results_layout,
    one_of,
)
from ballotbook.store import cached, remembered

TERM_YEARS = pd.Series({"senate": 6, "governor": 4, "house": 2})


@cached
def races() -> pd.DataFrame:
    """The ballot. No source dates the nominees, so all count from 1 September, when only a few
    states have a primary still to hold. `holders.unnamed_races` has the ballot before that.

    Before a side has a nominee, its incumbent is `holder_undecided`.
    If an independent wins, the seat counts for `independent_caucus`, which is O for neither party.
    """
    past = two_sided_races().join(incumbency(two_sided_races()), on="race_id")
    sitting = [past["incumbency"] == 1, past["incumbency"] == -1]
    past["incumbent"] = np.select(sitting, [past["dem_candidate"], past["rep_candidate"]], "")
    described, returns = _described()
    table = pd.concat(
        [past.assign(third_candidate="", holder_undecided=False), *described], ignore_index=True
    )
    table["first_term"] = first_term(table, winners(returns))
    table["known_on"] = day_in(table["cycle"], "09-01")
    table["independent_caucus"] = table["race_id"].map(caucuses()).fillna("O")
    number = Column(float, nullable=True)
    return checked(
        table, ["race_id"],
        race_id=TEXT, cycle=WHOLE, election_date=DATE, office=one_of(*TERM_YEARS.index),
        state=TEXT, district=WHOLE, seat=number, special=FLAG, contested=FLAG,
        dem_side=one_of("D", "I"), rep_side=one_of("R", "I"), certain_party=one_of("D", "R", ""),
        dem_candidate=TEXT, rep_candidate=TEXT, third_candidate=TEXT, dem_id=TEXT, rep_id=TEXT,
        incumbent=TEXT, incumbency=one_of(-1, 0, 1), appointed=FLAG, first_term=FLAG,
        holder_undecided=FLAG, independent_caucus=one_of("D", "R", "O"),
        rule=one_of(*RULES.values()), fte_race_id=number,
    )  # fmt: skip


@cached
def results() -> pd.DataFrame:
    """`dem_share` is November's two-party share, and `dem_won` says who took the seat."""
    table = two_sided_races().query("winner_party != ''")
    table = table.assign(
        other_share=table["other_share"].clip(lower=0),
        winner_caucus=_caucus(table["race_id"], table["winner_party"]),
        known_on=year_end(table["cycle"]),
    )
    finished = [folder_results(cycle) for cycle in closed_cycles()]
    finished = [rows[~rows["race_id"].str.contains("president")] for rows in finished]
    return in_results_layout(pd.concat([in_results_layout(table), *finished]))


@cached
def seats_not_up() -> pd.DataFrame:
    """Past seats count for the caucus of whoever last won them."""
    won, ballot = winners(identified_returns()), two_sided_races()
    tables = [folder_seats_not_up(cycle) for cycle in closed_cycles()]
    for cycle in BACKTEST_CYCLES:
        before = won[(won["office"] != "house") & (won["date"] < pd.Timestamp(fitting_day(cycle)))]
        held = before.drop_duplicates(["office", "state", "seat"], keep="last")
        up = ballot.loc[ballot["cycle"] == cycle, ["office", "state", "seat"]]
        held = held.merge(up, how="left_anti", on=list(up.columns))
        caucus = _caucus(race_ids(held), held["party"], fitting_day(cycle))
        tables.append(held.assign(cycle=cycle, caucus=caucus))
    return counted_seats(pd.concat(tables, ignore_index=True))


def counted_seats(seats: pd.DataFrame) -> pd.DataFrame:
    """From a row for each seat that is not up, a row for each cycle and office."""
    table = pd.crosstab([seats["cycle"], seats["office"]], seats["caucus"])
    table = table.reindex(columns=["D", "R", "O"], fill_value=0)
    table = table.set_axis(["dem", "rep", "other"], axis="columns").reset_index()
    vice_president = table["cycle"].map(president_party).map({1: "D", -1: "R"})
    table = table.assign(
        tie_break=vice_president.where(table["office"] == "senate", ""),
        known_on=cycle_starts(table["cycle"]),
    )
    return checked(
        table, ["cycle", "office"],
        cycle=WHOLE, office=TEXT, dem=WHOLE, rep=WHOLE, other=WHOLE, tie_break=one_of("D", "R", ""),
    )  # fmt: skip


@cached
def past_winners() -> pd.DataFrame:
    won = winners(all_returns()).query("person != ''")
    return won[["person", "office", "cycle", "special"]].assign(known_on=year_end(won["cycle"]))


@cached
def past_candidates() -> pd.DataFrame:
    """What `people.identify` goes by."""
    rows = all_returns().query("party != 'O'")
    columns = ["person", "name", "state", "party", "office", "cycle", "date", "won"]
    return rows[columns].assign(known_on=year_end(rows["cycle"]))


def all_returns() -> pd.DataFrame:
    return _described()[1]


@remembered
def _described() -> tuple[list[pd.DataFrame], pd.DataFrame]:
    """Each closed folder's races, and the returns with theirs added."""
    returns = identified_returns()
    described = []
    for cycle in closed_cycles():
        ballot = folder_races(cycle).query("office != 'president'")
        described.append(with_identities(ballot, returns))
        named = with_identities(with_winners_named(ballot, cycle), returns)
        later = as_returns(named, folder_results(cycle))
        returns = pd.concat([returns, later], ignore_index=True)
    return described, returns


@cached
def two_sided_races() -> pd.DataFrame:
    table = past_races(identified_returns())
    return table.assign(district=table["seat"].where(table["office"] == "house", 0))


def _caucus(race: pd.Series, party: pd.Series, day: date | None = None) -> pd.Series:
    return race.map(caucuses(day)).fillna(party.replace("I", "O"))


def first_term(table: pd.DataFrame, won: pd.DataFrame) -> pd.Series:
    """An incumbent who has won this office in at most one earlier cycle."""
    won = won[~won["special"] | (won["office"] != "house")]
    wins = won.drop_duplicates(["person", "office", "cycle"])[["person", "office", "cycle"]]
    person = table["dem_id"].where(table["incumbency"] == 1, table["rep_id"])
    pairs = table[["office", "cycle"]].assign(person=person).reset_index()
    pairs = pairs.merge(wins, on=["person", "office"], suffixes=("", "_won"))
    earlier = pairs[pairs["cycle_won"] < pairs["cycle"]].groupby("index")["cycle_won"]
    count = earlier.size().reindex(table.index, fill_value=0)
    # A first recorded win from the opening years of the records may not have been a first win.
    opening = table["office"].map(wins.groupby("office")["cycle"].min() + TERM_YEARS)
    return (
        (table["incumbency"] != 0) & (count <= 1) & ~(earlier.min().reindex(table.index) < opening)
    )
