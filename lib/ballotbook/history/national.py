"""The national House vote, and what is known of the national mood before it."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ballotbook.calendar import CYCLE, president_party
from ballotbook.history.leans import latest_lean, leans
from ballotbook.history.races import races, results
from ballotbook.history.schema import WHOLE, checked, new_year, one_of, share
from ballotbook.paths import DATA
from ballotbook.sources.cache import cached
from ballotbook.sources.download import fetch

LAST_SPECIAL_ELECTION = f"{CYCLE}-08-18"


@cached
def national_vote() -> pd.DataFrame:
    """Two-party shares from 1948. Uncontested seats can be imputed only from 2006, for want of
    district leans; before that the two columns are the same."""
    seats = races().query("office == 'house'")[["race_id", "dem_side", "incumbency"]]
    seats = seats.merge(results(), validate="one_to_one")
    seats["lean"] = logit(seats["race_id"].map(latest_lean(leans())))
    early = pd.read_csv(fetch("house_national_vote_1948"), index_col="year")
    raw = _share(
        seats["dem_votes"] * (seats["dem_side"] == "D"), seats["rep_votes"], seats["cycle"]
    )
    raw = raw.combine_first(early["D_votes"] / (early["D_votes"] + early["R_votes"]))
    imputed = seats.dropna(subset="lean").groupby("cycle").apply(_with_every_seat_contested)
    table = pd.DataFrame({"raw_share": raw, "imputed_share": imputed.combine_first(raw)})
    table = table.rename_axis("cycle").reset_index()
    table["known_on"] = new_year(table["cycle"] + 1) + pd.Timedelta(days=31)
    return checked(table, ["cycle"], cycle=WHOLE, raw_share=share(), imputed_share=share())


def presidents() -> pd.DataFrame:
    cycles = pd.Series(range(1948, CYCLE + 3, 2))
    table = {"cycle": cycles, "party": cycles.map(president_party), "known_on": new_year(cycles)}
    return checked(pd.DataFrame(table), ["cycle"], cycle=WHOLE, party=one_of(-1, 1))


def special_elections() -> pd.DataFrame:
    """The national vote that a cycle's special elections imply, from those before 1 October."""
    table = pd.read_csv(DATA / "2026" / "special_elections.csv")
    known_on = (table["cycle"].astype(str) + "-10-01").where(table["cycle"] < CYCLE)
    table = table.assign(
        implied_share=0.5 + (table["baseline_pres_margin"] + table["median_swing"]) / 200,
        known_on=pd.to_datetime(known_on.fillna(LAST_SPECIAL_ELECTION)),
    )
    return checked(table, ["cycle"], cycle=WHOLE, implied_share=share())


def _share(dem: pd.Series, rep: pd.Series, cycle: pd.Series) -> pd.Series:
    return dem.groupby(cycle).sum() / (dem + rep).groupby(cycle).sum()


def _with_every_seat_contested(seats: pd.DataFrame) -> float:
    """An uncontested seat gets the share and the turnout of that year's contested seats like it."""
    seen = seats["dem_share"].notna()
    lean, votes = seats["lean"], seats["dem_votes"] + seats["rep_votes"]

    def filled(values: pd.Series, *terms: pd.Series) -> pd.Series:
        design = np.column_stack([np.ones(len(seats)), *terms])
        return values.where(seen, design @ np.linalg.lstsq(design[seen], values[seen])[0])

    shares = expit(filled(logit(seats["dem_share"]), lean, seats["incumbency"]))
    return np.average(shares, weights=filled(votes, lean, lean.abs()))
