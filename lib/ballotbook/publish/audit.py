"""What the sources held and what was repaired, summed up for the data chapter."""

import pandas as pd

from ballotbook.calendar import LAST_SOURCED_CYCLE
from ballotbook.history.county_ballots import county_ballots, faults, usable_counts
from ballotbook.history.county_people import populations
from ballotbook.history.cross_check import STATUSES
from ballotbook.history.incumbents import witnesses
from ballotbook.history.leans import leans
from ballotbook.history.races import races, results, two_sided_races
from ballotbook.intake.dating import measured_lags
from ballotbook.intake.pinned import CYCLES, on_the_eve, past_polls
from ballotbook.store import Artifact, Tables

LARGEST_REPAIRS = 8


def _results() -> Tables:
    table = races().query(f"cycle <= {LAST_SOURCED_CYCLE}")
    table = table.merge(results(), on=["race_id", "cycle"], how="left")
    table = table[table["race_id"].isin(leans()["race_id"])]
    by_office = table.assign(clean=table["clean"].eq(True)).groupby("office")
    told = witnesses(two_sided_races()).join(table.set_index("race_id")["incumbency"], how="inner")
    lists = told.melt("incumbency", ["last_winner", "cage", "tan"], var_name="witness").dropna()
    overruled = (lists["value"] != lists["incumbency"]).groupby(lists["witness"])
    return {
        "by_office": by_office.agg(
            first=("cycle", "min"),
            last=("cycle", "max"),
            races=("race_id", "size"),
            contested=("contested", "sum"),
            clean=("clean", "sum"),
        ).reset_index(),
        "incumbents": overruled.agg(races="size", overruled="sum").reset_index(),
    }


RESULTS_AUDIT = Artifact(name="audit/results", inputs=_results)


def _polls() -> Tables:
    polls = past_polls()
    fates = pd.concat(on_the_eve(cycle).fates for cycle in CYCLES)
    marked = polls.assign(partisan=polls["partisan"] != 0, unnamed=polls["pollster"] == "")
    groups = marked.groupby(["cycle", "office"])
    counted = groups.agg(polls=("race_id", "size"), races=("race_id", "nunique"))
    flagged = groups[["partisan", "unnamed", "known_imputed"]].sum()
    reasons = fates.query("fate != 'used'")["cause"].str.replace(r", [\d-]+$", "", regex=True)
    return {
        "by_cycle": counted.join(flagged).reset_index(),
        "dropped": reasons.value_counts().rename_axis("reason").reset_index(name="rows"),
        "lags": measured_lags(polls),
    }


POLLS_AUDIT = Artifact(name="audit/polls", inputs=_polls)


def _turnout() -> Tables:
    people = populations()
    ballots = county_ballots().merge(people[["year", "fips", "name", "cvap"]])
    statuses = pd.crosstab(ballots["year"], ballots["status"]).reindex(columns=list(STATUSES))
    estimated = ballots["ballots"].where(ballots["estimated"], 0).groupby(ballots["year"]).sum()
    statuses["estimated_share"] = estimated / ballots.groupby("year")["ballots"].sum()

    whole = ballots.groupby(["year", "state"])["estimated"].agg(["all", "size"]).query("all")
    replaced = ballots.query("year == 2022 and status == 'replaced'").set_index("fips")
    replaced = replaced.assign(
        reported=usable_counts().loc[2022, "survey"] / replaced["cvap"],
        repaired=replaced["ballots"] / replaced["cvap"],
    )
    replaced["gap"] = (replaced["reported"] - replaced["repaired"]).abs()
    largest = replaced.nlargest(LARGEST_REPAIRS, "gap")[["name", "state", "reported", "repaired"]]
    by_year = people.groupby("year").agg(
        vintage=("vintage", "first"),
        surveyed=("surveyed", "sum"),
        cvap=("cvap", "sum"),
        raised=("raised", "sum"),
    )
    return {
        "statuses": statuses.fillna(0).rename_axis(columns=None).reset_index(),
        "estimated_states": whole["size"].rename("counties").reset_index(),
        "largest_repairs": largest.reset_index(),
        "faults": faults(),
        "populations": by_year.reset_index(),
    }


TURNOUT_AUDIT = Artifact(name="audit/turnout", inputs=_turnout)
ARTIFACTS = (RESULTS_AUDIT, POLLS_AUDIT, TURNOUT_AUDIT)
