"""What the results files held and what was repaired, for the data chapter."""

import pandas as pd

from ballotbook.calendar import CYCLE
from ballotbook.store import Artifact, Tables


def _summaries() -> Tables:
    from ballotbook.history.incumbents import witnesses
    from ballotbook.history.leans import leans
    from ballotbook.history.national import national_vote
    from ballotbook.history.races import races, results, two_sided_races

    table = races().query(f"cycle < {CYCLE}").merge(results(), on=["race_id", "cycle"], how="left")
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
        "national_vote": pd.DataFrame(national_vote().drop(columns="known_on")),
    }


AUDIT = Artifact(name="audit/results", inputs=_summaries, build=lambda tables: tables)
ARTIFACTS = (AUDIT,)
