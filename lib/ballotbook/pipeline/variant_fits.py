"""Quick fits of designs other than the published one."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ballotbook.calendar import fitting_day
from ballotbook.fingerprint import digest, hash_modules, with_imports
from ballotbook.forecast.prior import Fits
from ballotbook.forecast.result import OFFICES
from ballotbook.history.view import View
from ballotbook.models.design import Design
from ballotbook.models.misses import race_misses
from ballotbook.models.posterior import Posterior
from ballotbook.paths import cache_folder
from ballotbook.pipeline.race_fits import finished_cycles, finished_races
from ballotbook.sources.cache import write_whole

if TYPE_CHECKING:
    import pymc as pm

FIT_CODE = with_imports(
    *(f"ballotbook.models.{name}" for name in ("fundamentals", "national_vote", "shared_errors"))
)


def variant_fits(cycle: int, designs: Sequence[Design]) -> list[Fits]:
    """Fits for each design. They share the first one's sizes of shared errors."""
    from ballotbook.models import fundamentals, national_vote, shared_errors

    view = View(fitting_day(cycle))
    by_vote = {design.national_column: design for design in designs}
    races = {column: finished_races(view, design) for column, design in by_vote.items()}
    cycles = {column: finished_cycles(view, design) for column, design in by_vote.items()}
    national = _quick(
        [national_vote.national_vote_model(cycles[d.national_column], d) for d in designs],
        national_vote.KEEP,
    )
    offices = {
        office: _quick(
            [
                fundamentals.fundamentals_model(
                    races[d.national_column].groupby("office").get_group(office), d, cycle
                )
                for d in designs
            ],
            fundamentals.KEEP,
        )
        for office in OFFICES
    }
    summaries = {office: fits[0].summary() for office, fits in offices.items()}
    misses = race_misses(races[designs[0].national_column], summaries, designs[0], cycle)
    (shared,) = _quick([shared_errors.shared_errors_model(misses)], shared_errors.KEEP)
    return [
        Fits(national[n], {office: fits[n] for office, fits in offices.items()}, shared)
        for n in range(len(designs))
    ]


def _quick(models: Sequence["pm.Model"], keep: Sequence[str]) -> list[Posterior]:
    """Models with the same data share a fit, so a variant differs only where it really does.

    Fits are kept in the user's cache, so a change to the simulation repeats none of them.
    """
    from ballotbook.models.sampling import quick_fits

    def path(model: "pm.Model") -> Path:
        data = (np.round(d.get_value(), 8).tobytes().hex() for d in model.data_vars)
        key = digest(hash_modules(FIT_CODE), *data)
        return cache_folder() / "variants" / f"{key}.parquet"

    paths = [path(model) for model in models]
    missing = {path: model for path, model in zip(paths, models, strict=True) if not path.exists()}
    for target, draws in zip(missing, quick_fits(missing.values(), keep), strict=True):
        write_whole(draws, target)
    return [Posterior(pd.read_parquet(path)) for path in paths]
