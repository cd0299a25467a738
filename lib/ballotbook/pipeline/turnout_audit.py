"""What was repaired in the county history, summed up for the data chapter."""

import pandas as pd

from ballotbook.store import Artifact, Tables

LARGEST_REPAIRS = 8


def _summaries() -> Tables:
    from ballotbook.history.county_ballots import county_ballots, faults, usable_counts
    from ballotbook.history.county_people import populations
    from ballotbook.history.cross_check import STATUSES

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


def turnout_audit() -> dict[str, pd.DataFrame]:
    return AUDIT.load()


AUDIT = Artifact(name="audit/turnout", inputs=_summaries, build=lambda tables: tables)
ARTIFACTS = (AUDIT,)
