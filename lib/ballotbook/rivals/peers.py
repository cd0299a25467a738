"""The published model against other forecasters, on exactly their races and dates."""

import pandas as pd

from ballotbook.calendar import election_eve
from ballotbook.election.predictions import outcomes, race_predictions
from ballotbook.election.run import (
    forecast_artifacts,
    make_cycle,
    run_cycle,
    tables_by_day,
    tables_on,
)
from ballotbook.history.days import day_in
from ballotbook.history.races import races
from ballotbook.sources.peer_forecasts import BOUNDS, read_peer_races
from ballotbook.sources.race_returns import SEAT
from ballotbook.stats.scores import losses, resampled_mean
from ballotbook.store import Artifact, Tables

COMPARISON = ["peer", "horizon", "as_of", "cycle", "office"]
PEER_CYCLES = (2016, 2018, 2020, 2022, 2024)
SCORES = ["brier", "share_mae", "coverage80"]
FIGURES = ["dem_win_prob", "dem_share", *BOUNDS]


def peer_races() -> pd.DataFrame:
    """Each peer's forecast nearest to 1 October, and its forecast on election eve if it has one."""
    table = read_peer_races()
    table["cycle"] = table["as_of"].dt.year
    apart = (table["as_of"] - day_in(table["cycle"], "10-01")).abs()
    series = [table[column] for column in ("peer", "office", "cycle")]
    nearest = apart == apart.groupby(series).transform("min")
    eve = table["as_of"] == pd.to_datetime(table["cycle"].map(election_eve))
    table = table[nearest | eve].assign(horizon=eve.map({True: "eve", False: "1 October"}))
    table = table.merge(races()[[*SEAT, "race_id"]].dropna(), validate="many_to_one")
    columns = ["peer", "as_of", "race_id", "horizon", *FIGURES]
    return table[columns].sort_values(columns[:3], ignore_index=True)


def paired_losses(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Both sides' losses on the straight two-party races that both forecast on the same day."""
    both = theirs.merge(
        ours[ours["clean"]], on=["race_id", "as_of"], suffixes=("_peer", ""), validate="many_to_one"
    )
    peer = both[["dem_won", "actual_share"]].assign(**{c: both[f"{c}_peer"] for c in FIGURES})
    table = both[[*COMPARISON, "state"]].join(losses(both)[SCORES])
    return table.join(losses(peer)[SCORES].add_suffix("_peer"))


def compare(paired: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Each score that the peer allows, and ours less theirs with an 80% interval.

    A comparison holds too few cycles to resample them, so it resamples states within cycles. That
    leaves out the luck of the year, and so the intervals are, if anything, too narrow.
    """

    def summary(rows: pd.DataFrame) -> pd.Series:
        row = {"races": len(rows)}
        for score in SCORES:
            gap = rows[score] - rows[f"{score}_peer"]
            if gap.notna().any():
                row |= rows.loc[gap.notna(), [score, f"{score}_peer"]].mean().to_dict()
                row |= resampled_mean(gap, rows["unit"]).add_prefix(f"{score}_gap_").to_dict()
        return pd.Series(row)

    groups = paired.assign(unit=paired["state"] + paired["cycle"].astype(str)).groupby(by)
    rows = {key: summary(group) for key, group in groups}
    return pd.DataFrame(rows).T.rename_axis(by).reset_index().astype({"races": int})


def peer_comparisons() -> Tables:
    """`each` is by peer, day and office, and `pooled` by peer and horizon."""
    return PEERS.load()


def _inputs() -> Tables:
    peers = peer_races()
    tables = {"peers": peers, "outcomes": pd.concat(map(outcomes, PEER_CYCLES))}
    return tables | tables_by_day(peers["as_of"].dt.date.unique())


def _compare(inputs: Tables) -> Tables:
    ours = pd.concat(
        race_predictions(
            run_cycle(make_cycle(day, tables_on(day, inputs))), inputs["outcomes"]
        ).assign(as_of=pd.Timestamp(day), cycle=day.year)
        for day in inputs["peers"]["as_of"].dt.date.unique()
    )
    paired = paired_losses(ours.reset_index(), inputs["peers"])
    return {"each": compare(paired, COMPARISON), "pooled": compare(paired, ["peer", "horizon"])}


PEERS = Artifact(
    name="peers",
    inputs=_inputs,
    build=_compare,
    needs=tuple(artifact for year in PEER_CYCLES for artifact in forecast_artifacts(year)),
)
ARTIFACTS = (PEERS,)
