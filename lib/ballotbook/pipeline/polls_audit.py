"""What the poll files held and what was made of them, for the data chapter."""

import pandas as pd

from ballotbook.history.poll_lags import measured_lags
from ballotbook.history.polls import screened_polls
from ballotbook.store import Artifact, Tables


def _summaries() -> Tables:
    questions = screened_polls()
    polls = questions[questions["dropped"] == ""]
    polls = polls.assign(partisan=polls["partisan"] != 0, unnamed=polls["pollster"] == "")
    flags = ["partisan", "unnamed", "margin_only", "known_imputed"]

    def counted(*by: str) -> pd.DataFrame:
        groups = polls.groupby(list(by))
        table = groups.agg(polls=("race_id", "size"), races=("race_id", "nunique"))
        return table.join(groups[flags].sum()).reset_index()

    dropped = questions[questions["dropped"] != ""].rename(columns={"dropped": "reason"})
    named = polls[~polls["unnamed"]].groupby("pollster")
    return {
        "by_cycle": counted("cycle", "office"),
        "by_source": counted("source"),
        "dropped": dropped.groupby(["reason", "source"]).size().reset_index(name="questions"),
        "lags": measured_lags(questions),
        "pollsters": named.agg(polls=("cycle", "size"), last_cycle=("cycle", "max")).reset_index(),
    }


AUDIT = Artifact(name="audit/polls", inputs=_summaries, build=lambda tables: tables)
ARTIFACTS = (AUDIT,)
