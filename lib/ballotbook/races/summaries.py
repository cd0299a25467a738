"""The tables that describe each race: its odds, its polls, and the steps that led to them."""

import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook.races.cycle import Cycle
from ballotbook.races.design import STEPS
from ballotbook.races.winners import CODES

FIGURES = ["dem_win_prob", "dem_share", "share_lo80", "share_hi80", "poll_weight"]
FACTS = [
    "district", "special", "contested", "rule", "rep_side", "dem_candidate", "rep_candidate",
    "third_candidate", "incumbent", "incumbency", "presidential_share", "status", "election_date",
]  # fmt: skip
POLL_FACTS = [
    "race_id", "office", "pollster", "field_date", "end_date", "known_on", "sample_size",
    "population", "partisan", "trial_heat", "dem_pct", "rep_pct", "third_pct", "source",
]  # fmt: skip


def summarise_races(cycle: Cycle, shares: pd.DataFrame, winners: pd.DataFrame) -> pd.DataFrame:
    races = cycle.races.query("contested or seats > 0")
    bounds = np.sort(shares.to_numpy().T)[:, [len(shares) // 10, -1 - len(shares) // 10]]
    table = races.join(pd.DataFrame(bounds, shares.columns, ["share_lo80", "share_hi80"]))
    for side in ("dem", "rep"):
        codes = races.loc[winners.columns, f"{side}_side"].map(CODES).to_numpy("int8")
        chance = pd.Series((winners.to_numpy() == codes).mean(axis=0), winners.columns)
        certain = (races["certain_party"] == races[f"{side}_side"]).astype(float)
        table[f"{side}_win_prob"] = chance.reindex(races.index).fillna(certain)
    table = table.assign(
        dem_share=pd.Series(shares.to_numpy().mean(axis=0, dtype=float), shares.columns),
        poll_weight=cycle.combined.poll_weight.reindex(races.index).fillna(0.0),
        polls=cycle.readings["race_id"].value_counts().reindex(races.index, fill_value=0),
    )
    if "result_share" in races:
        table["dem_share"] = table["dem_share"].fillna(races["result_share"])
    table = table[["office", "state", "dem_side", *FIGURES, "rep_win_prob", "polls", *FACTS]]
    table["incumbency"] = np.sign(table["incumbency"]).astype(int)
    if (races["holder_runs"] < 1).any():
        table["holder_runs"] = races["holder_runs"].where(table["incumbency"] != 0)
    if (is_elector := races["office"] == "president").any():
        table["place"] = races.index.str[15:].where(is_elector)
        table["electors"] = races["seats"].where(is_elector).astype("Int64")
    return table.rename_axis("race_id").reset_index()


def summarise_polls(cycle: Cycle) -> pd.DataFrame:
    polls = cycle.readings.assign(share=expit(cycle.readings["logit"]))
    if len(polls):
        race, averaged = polls["race_id"], cycle.averages.polls
        polls["adjusted_share"] = expit(averaged["adjusted"] - race.map(cycle.evidence.errors.bias))
        polls["weight"] = averaged["part"] * race.map(cycle.combined.poll_weight)
    return polls.reindex(columns=[*POLL_FACTS, "share", "adjusted_share", "weight"])


def steps_to_forecast(
    cycle: Cycle, turnout_shift: pd.Series, two_sided: pd.Series, forecast: pd.Series
) -> pd.DataFrame:
    """The running share, from the last presidential result to the mean of the draws."""
    steps = {step: cycle.parts.filter(terms).sum(axis="columns") for step, terms in STEPS.items()}
    personal = {step: steps[step] for step in ("Incumbency", "Candidates")}
    additions = {
        "Lean in this office": cycle.contested["expected"] - sum(personal.values()),
        "National vote": cycle.national_part,
        "Turnout": turnout_shift,
    }
    running = pd.DataFrame(additions | personal)
    table = expit(running.cumsum(axis="columns"))
    table.insert(0, "Last presidential result", cycle.contested["presidential_share"])
    table["Polls and ratings" if cycle.design.uses("ratings") else "Polls"] = two_sided
    table["Three-way split"] = forecast.where(cycle.contested["third_candidate"] != "")
    table = table.rename_axis(index="race_id", columns="step")
    return table.stack().dropna().rename("share").reset_index()
