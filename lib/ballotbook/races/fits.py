"""A cycle's fits, made from what was known on its first day: stored and gated, or quick."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from ballotbook.calendar import cycle_start
from ballotbook.history.view import View
from ballotbook.polls.average import pairs, read_polls
from ballotbook.polls.design import POLL_ERRORS
from ballotbook.races.ballots import past_tables
from ballotbook.races.design import PUBLISHED, RACE_ERRORS
from ballotbook.races.inputs import training_tables
from ballotbook.races.training import Training
from ballotbook.stats.design import Design
from ballotbook.stats.errors import in_use
from ballotbook.stats.posterior import Posterior
from ballotbook.store import Artifact, Tables, remembered

TRAINING = ("races", "nation", "polls", "ratings")
SAMPLED = ("poll-noise", "race-errors", "poll-errors")


def sampled_fits(cycle: int) -> dict[str, Artifact]:
    def artifact(name: str, build: Callable[..., Tables], *needs: Artifact) -> Artifact:
        return Artifact(
            f"races/{cycle}/{name}", partial(known, cycle), partial(build, cycle), needs
        )

    noise = artifact("poll-noise", _noise)
    fits = (
        noise,
        artifact("race-errors", _race_errors),
        artifact("poll-errors", _poll_errors, noise),
    )
    return dict(zip(SAMPLED, fits, strict=True))


def learned(cycle: int) -> Artifact:
    """All that a forecast takes from earlier cycles: the `effects` and `values` of a `Cycle`."""
    needs = tuple(sampled_fits(cycle).values())
    return Artifact(f"races/{cycle}/learned", partial(known, cycle), partial(_learn, cycle), needs)


def past(cycle: int) -> Artifact:
    """Stored so that a folder's forecast needs no source."""
    return Artifact(f"races/{cycle}/past", partial(_past, cycle))


def learn_quickly(cycle: int, design: Design, tables: Tables) -> Tables:
    """The same for any design, with each posterior's mode in place of its draws."""
    from ballotbook.polls.model import noise_model
    from ballotbook.races.model import errors_model
    from ballotbook.stats.sampling import mode

    training = Training(cycle, design, **tables)
    noise = mode(noise_model(pairs(read_polls(tables["polls"])), design))
    races = mode(errors_model(training.race_misses(), in_use(RACE_ERRORS, design)))
    polls = mode(errors_model(training.poll_misses(noise), in_use(POLL_ERRORS, design)))
    return _with_regressions(training, pd.concat([noise, races, polls]))


@remembered
def known(cycle: int) -> Tables:
    return training_tables(View(cycle_start(cycle)))


def _past(cycle: int) -> Tables:
    return past_tables(View(cycle_start(cycle)))


def _noise(_: int, tables: Tables) -> Tables:
    from ballotbook.polls.model import noise_model
    from ballotbook.stats.sampling import QUICK, fit

    return fit(noise_model(pairs(read_polls(tables["polls"])), PUBLISHED), sampling=QUICK)


def _race_errors(cycle: int, tables: Tables) -> Tables:
    from ballotbook.races.model import errors_model
    from ballotbook.stats.sampling import QUICK, fit

    misses = Training(cycle, PUBLISHED, **tables).race_misses()
    return fit(errors_model(misses, in_use(RACE_ERRORS, PUBLISHED)), sampling=QUICK)


def _poll_errors(cycle: int, tables: Tables) -> Tables:
    from ballotbook.races.model import errors_model
    from ballotbook.stats.sampling import QUICK, fit

    misses = Training(cycle, PUBLISHED, **tables).poll_misses(_values(cycle, "poll-noise"))
    return fit(errors_model(misses, in_use(POLL_ERRORS, PUBLISHED)), sampling=QUICK)


def _learn(cycle: int, tables: Tables) -> Tables:
    return _with_regressions(Training(cycle, PUBLISHED, **tables), _values(cycle, *SAMPLED))


def _values(cycle: int, *names: str) -> pd.Series:
    fits = sampled_fits(cycle)
    return pd.concat(Posterior(fits[name].load()["draws"]).means() for name in names)


def _with_regressions(past: Training, values: pd.Series) -> Tables:
    table = values.to_frame("mean")
    if past.design.uses("ratings"):
        table = pd.concat([table, past.rating_weight(values)])
    return {"effects": past.effects(past.cycle), "values": table}
