"""The voter model, tried on real histories. Only scores and totals are stored, never a voter."""

from datetime import date

import numpy as np
import pandas as pd

from ballotbook.sources.voter_histories import read_state_sample, read_town
from ballotbook.stats.scores import calibration
from ballotbook.store import Artifact, Tables
from ballotbook.voters.elections import History, kind_of
from ballotbook.voters.model import fit_and_test, fitting
from ballotbook.voters.projection import replay
from ballotbook.voters.roll import Roll
from ballotbook.voters.scores import election_scores, model_scores

SPLITS = 5
# The latest election of each kind in each sample.
TESTS = {
    "state": (date(2012, 11, 6), date(2010, 11, 2)),
    "town": (date(2020, 6, 1), date(2021, 6, 1)),
}
# In a smaller area, luck would swamp the comparison.
LEAST_AREA = 50


def _histories() -> Tables:
    return {"state": read_state_sample(), "town": read_town()}


@fitting()
def _study(histories: Tables) -> Tables:
    studies = [_study_kind(name, histories[name], day) for name in TESTS for day in TESTS[name]]
    tables = {
        name: pd.concat([study[name] for study in studies], ignore_index=True)
        for name in studies[0]
    }
    sizes = [{"sample": name, "voters": len(rows)} for name, rows in histories.items()]
    return tables | {"samples": pd.DataFrame(sizes)}


def _roll(rows: pd.DataFrame) -> Roll:
    def days(dates: pd.Series) -> np.ndarray:
        return (dates - pd.Timestamp(0)).dt.days.to_numpy("float32", na_value=np.nan)

    elections = {date.fromisoformat(name): rows[name] for name in rows.select_dtypes(bool)}
    place, areas = pd.factorize(rows["area"])
    district = pd.Categorical(areas.where(np.bincount(place) >= LEAST_AREA))
    return Roll(
        ids=rows.index.to_series(),
        born=days(pd.to_datetime(rows["birth_year"].astype(str) + "-07-01")),
        registered=days(rows["registered"]),
        place=place,
        places=pd.DataFrame({"district": district, "precinct": areas.astype(str), "county": ""}),
        votes={election: np.packbits(voted) for election, voted in elections.items()},
        as_of=max(elections),
        party=np.zeros(len(rows), np.int8),
    )


def _study_kind(sample: str, rows: pd.DataFrame, day: date) -> Tables:
    history = History(_roll(rows))
    comparable = [*history.comparable(day), day]
    fits = [fit_and_test(history, day, comparable, seed) for seed in range(SPLITS)]
    scores = [
        model_scores(tested).assign(split=split, layers=str(model.network.hidden_layer_sizes))
        for split, (model, tested) in enumerate(fits)
    ]
    pooled = pd.concat([tested for _, tested in fits], ignore_index=True)

    def forward(levels: bool) -> pd.DataFrame:
        table = election_scores(
            pd.concat(replay(history, comparable, 0, levels), ignore_index=True)
        )
        return table.assign(year=[election.year for election in table.pop("election")])

    tables = {
        "held_out": pd.concat(scores).assign(year=day.year),
        "calibration": calibration(pooled["perceptron"], pooled["voted"]),
        "forward": forward(levels=True),
        "forward_without_levels": forward(levels=False),
    }
    return {name: t.assign(sample=sample, kind=kind_of(day).value) for name, t in tables.items()}


VOTERS = Artifact(name="voters", inputs=_histories, build=_study)
ARTIFACTS = (VOTERS,)
