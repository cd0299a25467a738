"""The published model against other forecasters, on exactly their races and dates."""

import pandas as pd

from ballotbook.evaluate.peers import COMPARISON, compare, paired_losses
from ballotbook.evaluate.predictions import race_predictions
from ballotbook.fingerprint import with_imports
from ballotbook.pipeline.forecast import FORECAST_CODE, forecast_artifacts, forecast_inputs, run
from ballotbook.pipeline.ledger import SCORING_CODE, outcomes
from ballotbook.pipeline.published import PUBLISHED
from ballotbook.store import Artifact, Tables

PEER_CYCLES = (2016, 2018, 2020, 2022)


def peer_comparisons() -> Tables:
    """`each` is by peer, day and office, and `pooled` by peer and horizon."""
    return PEERS.load()


def _inputs() -> Tables:
    from ballotbook.history.peers import peer_races

    peers = peer_races()
    tables = {"peers": peers, "outcomes": pd.concat(map(outcomes, PEER_CYCLES))}
    for day in peers["as_of"].unique():
        tables |= forecast_inputs(day.date())
    return tables


def _compare(inputs: Tables) -> Tables:
    ours = pd.concat(
        race_predictions(run(day.date()), inputs["outcomes"]).assign(as_of=day, cycle=day.year)
        for day in inputs["peers"]["as_of"].unique()
    )
    paired = paired_losses(ours.reset_index(), inputs["peers"])
    return {"each": compare(paired, COMPARISON), "pooled": compare(paired, ["peer", "horizon"])}


PEERS = Artifact(
    name="peers",
    inputs=_inputs,
    build=_compare,
    code=(*FORECAST_CODE, *SCORING_CODE, *with_imports("ballotbook.evaluate.peers")),
    settings=PUBLISHED,
    needs=tuple(artifact for year in PEER_CYCLES for artifact in forecast_artifacts(year)),
)
ARTIFACTS = (PEERS,)
