"""From winners to seats, electors and control."""

import numpy as np
import pandas as pd

from ballotbook.races.result import DEMOCRAT, INDEPENDENT, OFFICES, PARTIES, REPUBLICAN, Forecast

_LETTERS = {"rep": "R", "dem": "D", "other": "O"}


def chamber_rules(races: pd.DataFrame, seats_not_up: pd.DataFrame) -> pd.DataFrame:
    """By office: the seats that are not in doubt, and how many each party needs for control.

    In a presidential year nobody is given a tie in the Senate: `control` draws who breaks it.
    """
    offices = [office for office in (*OFFICES, "president") if (races["office"] == office).any()]
    not_up = seats_not_up.set_index("office").reindex(offices)
    rules = not_up[list(PARTIES)].fillna(0).astype(int)
    size = rules.sum(axis="columns") + races.groupby("office")["seats"].sum()[offices].astype(int)
    holder = races["independent_caucus"].replace("O", np.nan).fillna(races["certain_party"])
    holder = holder.replace("I", "O")
    for party, letter in _LETTERS.items():
        certain = races["seats"].where(~races["contested"] & (holder == letter), 0)
        rules[party] += certain.groupby(races["office"]).sum().astype(int)
    for party in ("rep", "dem"):
        wins_ties = (not_up["tie_break"] == _LETTERS[party]) & ("president" not in offices)
        rules[f"{party}_needs"] = size // 2 + 1 - (wins_ties & (size % 2 == 0))
    return rules.assign(size=size).rename_axis("office")


def count_seats(winners: pd.DataFrame, races: pd.DataFrame, rules: pd.DataFrame) -> pd.DataFrame:
    """A row for each draw, and a column for each office and party.

    An independent counts for neither party, unless known to caucus with one.
    """
    races, seats = races.loc[winners.columns], {}
    caucus = races["independent_caucus"].map({"R": REPUBLICAN, "D": DEMOCRAT, "O": INDEPENDENT})
    codes = np.where(winners.to_numpy() == INDEPENDENT, caucus.to_numpy("int8"), winners.to_numpy())
    for office in rules.index:
        its = (races["office"] == office).to_numpy()
        for code, party in enumerate(PARTIES):
            won = np.einsum("dr,r->d", codes[:, its] == code, races["seats"][its].to_numpy("int16"))
            seats[office, party] = won + rules.loc[office, party]
    return pd.DataFrame(seats).rename_axis(columns=["office", "party"])


def control(seats: pd.DataFrame, rules: pd.DataFrame) -> pd.DataFrame:
    """By draw and office: +1 if Democrats have a majority, −1 if Republicans do, or else 0."""
    table = pd.DataFrame(index=seats.index)
    for office in rules.index:
        dem, rep = (seats[office, p] >= needs(seats, rules, office, p) for p in ("dem", "rep"))
        table[office] = dem.astype(int) - rep
    return table


def needs(seats: pd.DataFrame, rules: pd.DataFrame, office: str, party: str) -> pd.Series:
    """The seats for control in each draw. The drawn Vice President breaks a tie in the Senate."""
    needed = pd.Series(rules.at[office, f"{party}_needs"], seats.index)
    if office == "senate" and "president" in rules.index:
        needed -= seats["president", party] >= rules.at["president", f"{party}_needs"]
    return needed


def summarise_chambers(seats: pd.DataFrame, rules: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for office, held in control(seats, rules).items():
        dem = seats[office, "dem"]
        low, median, high = dem.quantile([0.1, 0.5, 0.9], interpolation="nearest")
        rows.append(
            {
                "office": office,
                "dem_control_prob": (held == 1).mean(),
                "rep_control_prob": (held == -1).mean(),
                "neither_prob": (held == 0).mean(),
                "dem_seats": median,
                "seats_lo80": low,
                "seats_hi80": high,
                **{
                    f"{party}_seats_mean": seats[office, party].mean()
                    for party in ("dem", "rep", "other")
                },
            }
        )
    return pd.DataFrame(rows)


def tipping_points(forecast: Forecast, office: str) -> pd.Series:
    """Each contested race's chance of being the tipping point, highest first.

    Line up the races that the majority party won, from its widest win to its narrowest: the one
    that brings it to a majority is the tipping point. A draw in which neither party has a majority
    has none, so the chances may sum to less than one.
    """
    races, rules = forecast.races, forecast.chamber_rules
    races = races[(races["office"] == office) & races["contested"]]
    ids = pd.Index(races["race_id"])
    worth = races["electors"].to_numpy(int) if office == "president" else np.ones(len(ids), int)
    shares, winners = forecast.shares[ids].to_numpy(), forecast.winners[ids].to_numpy()
    times = np.zeros(len(ids))
    for party, code, sign in (("dem", DEMOCRAT, 1), ("rep", REPUBLICAN, -1)):
        needed = needs(forecast.seats, rules, office, party).to_numpy() - rules.at[office, party]
        tips = (needed > 0) & ((winners == code) @ worth >= needed)
        order = np.argsort(np.where(winners[tips] == code, -sign * shares[tips], np.inf), axis=1)
        position = (worth[order].cumsum(axis=1) < needed[tips, None]).sum(axis=1)
        times += np.bincount(order[np.arange(len(order)), position], minlength=len(ids))
    chances = pd.Series(times / len(shares), index=ids, name="tipping_prob")
    return chances.sort_values(ascending=False, kind="stable")
