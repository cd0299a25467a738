"""The national House vote and turnout, and what is known of the national mood."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ballotbook.calendar import closed_cycles, forecast_cycles, is_midterm, president_party
from ballotbook.history.days import cycle_starts, day_in, year_end
from ballotbook.history.folder.files import folder_special_elections
from ballotbook.history.leans import latest_lean, leans
from ballotbook.history.races import races, results
from ballotbook.history.schema import WHOLE, checked, one_of, share
from ballotbook.reads import data_file
from ballotbook.settings import cycle_setting
from ballotbook.sources.download import fetch
from ballotbook.sources.state_turnout import read_long_series, read_state_turnout
from ballotbook.store import cached

FIRST_YEAR = 1972
# Both ballots and the top race are known for these years, all before the first backtest.
OVERLAP = slice(1998, 2008)


@cached
def national_vote() -> pd.DataFrame:
    """Two-party shares from 1948. Uncontested seats can be imputed only from 2006, for want of
    district leans; before that the two columns are the same."""
    seats = races().query("office == 'house'")[["race_id", "dem_side", "incumbency"]]
    seats = seats.merge(results(), validate="one_to_one")
    seats["lean"] = logit(seats["race_id"].map(latest_lean(leans())))
    early = pd.read_csv(fetch("house_national_vote_1948"), index_col="year")
    dem = (seats["dem_votes"] * (seats["dem_side"] == "D")).groupby(seats["cycle"]).sum()
    raw = dem / (dem + seats.groupby("cycle")["rep_votes"].sum())
    raw = raw.combine_first(early["D_votes"] / (early["D_votes"] + early["R_votes"]))
    imputed = seats.dropna(subset="lean").groupby("cycle").apply(_with_every_seat_contested)
    table = pd.DataFrame({"raw_share": raw, "imputed_share": imputed.combine_first(raw)})
    table = table.rename_axis("cycle").reset_index()
    table["known_on"] = year_end(table["cycle"])
    return checked(table, ["cycle"], cycle=WHOLE, raw_share=share(), imputed_share=share())


def presidents() -> pd.DataFrame:
    cycles = pd.Series(range(1948, forecast_cycles()[-1] + 1, 2))
    table = pd.DataFrame({"cycle": cycles, "party": cycles.map(president_party)})
    table["known_on"] = cycle_starts(cycles)
    return checked(table, ["cycle"], cycle=WHOLE, party=one_of(-1, 1))


def special_elections() -> pd.DataFrame:
    """The national vote that a cycle's special elections imply, from those before 1 October."""
    return folder_specials(
        max(c for c in closed_cycles() if data_file(f"{c}/special_elections.csv").exists())
    )


def folder_specials(cycle: int) -> pd.DataFrame:
    table = folder_special_elections(cycle)
    table["implied_share"] = 0.5 + (table["baseline_pres_margin"] + table["median_swing"]) / 200
    latest = pd.Timestamp(cycle_setting(cycle, "last_special_election"))
    table["known_on"] = day_in(table["cycle"], "10-01").where(table["cycle"] < cycle, latest)
    return checked(table, ["cycle"], cycle=WHOLE, implied_share=share())


def _with_every_seat_contested(seats: pd.DataFrame) -> float:
    """An uncontested seat gets the share and the turnout of that year's contested seats like it."""
    seen = seats["dem_share"].notna()
    lean, votes = seats["lean"], seats["dem_votes"] + seats["rep_votes"]

    def filled(values: pd.Series, *terms: pd.Series) -> pd.Series:
        design = np.column_stack([np.ones(len(seats)), *terms])
        return values.where(seen, design @ np.linalg.lstsq(design[seen], values[seen])[0])

    shares = expit(filled(logit(seats["dem_share"]), lean, seats["incumbency"]))
    return np.average(shares, weights=filled(votes, lean, lean.abs()))


def national_turnout() -> pd.DataFrame:
    """Before 1998 only the top race was added up, so ballots' usual excess over it is added."""
    table = read_state_turnout().query("state == 'US'").set_index("year").sort_index()
    excess = (table["ballots"] / table["top_race"]).loc[OVERLAP].groupby(is_midterm).mean()
    top_race = (table["top_race"] / table["eligible"]).combine_first(read_long_series())
    raised = top_race * top_race.index.map(is_midterm).map(excess)
    turnout = (table["ballots"] / table["eligible"]).combine_first(raised).loc[FIRST_YEAR:]
    rows = turnout.rename("turnout").rename_axis("year").reset_index()
    rows["known_on"] = year_end(rows["year"])
    return checked(rows, ["year"], year=WHOLE, turnout=share())
