"""A cycle's fits, made from what was known on its first day: stored and gated, or quick."""

from functools import partial
from typing import Any

import pandas as pd

from ballotbook.calendar import cycle_start
from ballotbook.history.view import View
from ballotbook.polls.design import POLL_DRIFT, POLL_ERRORS
from ballotbook.races.ballots import past_tables
from ballotbook.races.design import PUBLISHED, RACE_ERRORS
from ballotbook.races.inputs import training_tables
from ballotbook.races.training import Training
from ballotbook.stats.design import Design
from ballotbook.stats.errors import in_use
from ballotbook.stats.posterior import Posterior
from ballotbook.store import Artifact, Tables, remembered

TRAINING = ("races", "nation", "polls", "ratings")


def _poll_noise(training: Training, _: pd.Series) -> Any:
    from ballotbook.polls.model import noise_model

    return noise_model(training.poll_pairs(), training.design)


def _poll_drift(training: Training, values: pd.Series) -> Any:
    from ballotbook.races.model import errors_model

    return errors_model(training.poll_drifts(values), in_use(POLL_DRIFT, training.design))


def _poll_errors(training: Training, values: pd.Series) -> Any:
    from ballotbook.races.model import errors_model

    return errors_model(training.poll_misses(values), in_use(POLL_ERRORS, training.design))


def _race_errors(training: Training, _: pd.Series) -> Any:
    from ballotbook.races.model import errors_model

    return errors_model(training.race_misses(), in_use(RACE_ERRORS, training.design))


# Each sampled model, and those whose values it takes.
SAMPLED = {
    "poll-noise": (_poll_noise, ()),
    "poll-drift": (_poll_drift, ("poll-noise",)),
    "poll-errors": (_poll_errors, ("poll-noise", "poll-drift")),
    "race-errors": (_race_errors, ()),
}


def sampled_fits(cycle: int) -> dict[str, Artifact]:
    fits: dict[str, Artifact] = {}
    for name, (model, takes) in SAMPLED.items():
        needs, build = tuple(fits[other] for other in takes), partial(_sample, cycle, model, takes)
        fits[name] = Artifact(f"races/{cycle}/{name}", partial(known, cycle), build, needs)
    return fits


def learned(cycle: int) -> Artifact:
    """All that a forecast takes from earlier cycles: the `effects` and `values` of a `Cycle`."""
    needs = tuple(sampled_fits(cycle).values())
    return Artifact(f"races/{cycle}/learned", partial(known, cycle), partial(_learn, cycle), needs)


def past(cycle: int) -> Artifact:
    """Stored so that a folder's forecast needs no source."""
    return Artifact(f"races/{cycle}/past", partial(_past, cycle))


def learn_quickly(cycle: int, design: Design, tables: Tables) -> Tables:
    """As `learned` for any design, with each posterior's mode in place of its draws."""
    from ballotbook.stats.sampling import mode

    training, values = Training(cycle, design, **tables), pd.Series(dtype=float)
    for model, _ in SAMPLED.values():
        values = pd.concat([values, mode(model(training, values))])
    return _with_regressions(training, values)


@remembered
def known(cycle: int) -> Tables:
    return training_tables(View(cycle_start(cycle)))


def _past(cycle: int) -> Tables:
    return past_tables(View(cycle_start(cycle)))


def _sample(cycle: int, model: Any, takes: tuple[str, ...], tables: Tables) -> Tables:
    from ballotbook.stats.sampling import QUICK, fit

    return fit(model(Training(cycle, PUBLISHED, **tables), _values(cycle, *takes)), sampling=QUICK)


def _learn(cycle: int, tables: Tables) -> Tables:
    return _with_regressions(Training(cycle, PUBLISHED, **tables), _values(cycle, *SAMPLED))


def _values(cycle: int, *names: str) -> pd.Series:
    fits = sampled_fits(cycle)
    means = [Posterior(fits[name].load()["draws"]).means() for name in names]
    return pd.concat([pd.Series(dtype=float), *means])


def _with_regressions(training: Training, values: pd.Series) -> Tables:
    table = values.to_frame("mean")
    if training.design.uses("ratings"):
        table = pd.concat([table, training.rating_weight(values)])
    return {"effects": training.effects(training.cycle), "values": table}
