"""Sample a model with nutpie, and refuse the fit unless ArviZ finds that it converged."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import arviz as az
import numpy as np
import pandas as pd
import pymc as pm
import xarray as xr
from pytensor.tensor import TensorVariable

from ballotbook.errors import BallotBookError
from ballotbook.stats.design import Prior
from ballotbook.stats.posterior import CHAINS, Posterior
from ballotbook.stats.sampler import Sampler

MAX_RHAT = 1.01
MIN_ESS = 400
KEPT_DRAWS = 400
STATISTICS = ("diverging", "energy", "logp", "n_steps", "step_size")


class ConvergenceError(BallotBookError):
    """A fit failed its diagnostics, and must not be used."""


@dataclass(frozen=True)
class Sampling:
    draws: int = 1000
    tune: int = 400
    target_accept: float = 0.9
    seed: int = 2026
    attempts: int = 3


# Enough for a model whose few parameters have a nearly normal posterior.
QUICK = Sampling(draws=550, tune=150, target_accept=0.8)


def variable(name: str, priors: Mapping[str, Prior]) -> TensorVariable:
    """In the current model, a vector labelled by the priors' names: all sizes, or none."""
    pm.modelcontext(None).add_coord(f"{name}_term", list(priors))
    is_size = any(prior.size for prior in priors.values())
    centre, spread = np.transpose([(prior.centre, prior.spread) for prior in priors.values()])
    centre = pm.Data(f"{name}_centre", np.log(centre) if is_size else centre)
    family = pm.LogNormal if is_size else pm.Normal
    return family(name, centre, pm.Data(f"{name}_spread", spread), dims=f"{name}_term")


def fit(
    model: pm.Model, keep: Sequence[str] = (), sampling: Sampling | None = None
) -> dict[str, pd.DataFrame]:
    """Thinned `draws` of the variables in `keep` (or of all), the sampler's `statistics` at those
    draws, and one row of `diagnostics`, from every draw of every variable.

    A run that fails the gate is repeated, longer and with smaller steps.
    """
    sampling = sampling or Sampling()
    sampler = Sampler(model)
    free = [variable.name for variable in model.free_RVs]
    gated = sorted({*keep, *free})
    for attempt in range(sampling.attempts):
        trace = sampler.sample(
            draws=sampling.draws * (attempt + 1),
            tune=sampling.tune,
            chains=CHAINS,
            target_accept=1 - (1 - sampling.target_accept) / 3**attempt,
            seed=sampling.seed + attempt,
        )
        diagnostics = diagnose(trace, gated)
        if converged(diagnostics).all():
            statistics = thin(trace["sample_stats"].to_dataset(), STATISTICS)
            draws = thin(trace["posterior"].to_dataset(), keep or free)
            return {"draws": draws, "statistics": statistics, "diagnostics": diagnostics}
    found = diagnostics.iloc[0]
    raise ConvergenceError(
        f"The fit did not converge: R-hat {found.rhat:.3f} in {found.worst} (at most {MAX_RHAT}), "
        f"ESS {found.ess_bulk:.0f} in the bulk and {found.ess_tail:.0f} in the tails (at least "
        f"{MIN_ESS}), {found.divergences} divergences (none allowed). Reparameterise the model, "
        "or give it more draws."
    )


def mode(model: pm.Model) -> pd.Series:
    """The posterior's peak, laid out as `Posterior.means`. It takes a hundredth of a fit's time."""
    peak = Sampler(model).mode()
    return Posterior(thin(peak, [variable.name for variable in model.free_RVs], 1)).means()


def diagnose(trace: xr.DataTree, names: Sequence[str]) -> pd.DataFrame:
    """The worst of each figure for any of the named variables. `mcse` is in posterior SDs."""
    posterior = trace["posterior"].to_dataset()[list(names)]
    with np.errstate(invalid="ignore"):  # a term that is switched off never varies
        rhat = {name: float(value.max()) for name, value in az.rhat(posterior).items()}
    row = {
        "parameters": sum(value[0, 0].size for value in posterior.values()),
        "draws": posterior.sizes["chain"] * posterior.sizes["draw"],
        "rhat": np.nanmax(list(rhat.values())),
        "worst": pd.Series(rhat).idxmax(),
        "ess_bulk": _least(az.ess(posterior)),
        "ess_tail": _least(az.ess(posterior, method="tail")),
        "mcse": -_least(-az.mcse(posterior) / posterior.std(["chain", "draw"])),
        "divergences": int(trace["sample_stats"]["diverging"].sum()),
    }
    return pd.DataFrame([row])


def _least(figures: xr.Dataset) -> float:
    return float(np.nanmin([value.min() for value in figures.values()]))


def converged(diagnostics: pd.DataFrame) -> pd.Series:
    return (
        (diagnostics["rhat"] <= MAX_RHAT)
        & (diagnostics["ess_bulk"] >= MIN_ESS)
        & (diagnostics["ess_tail"] >= MIN_ESS)
        & (diagnostics["divergences"] == 0)
    )


def column_names(name: str, labels: Sequence[Sequence[object]]) -> list[str]:
    """The columns of a variable in the layout that `Posterior` reads."""
    if not labels:
        return [name]
    return [f"{name}[{','.join(map(str, cell))}]" for cell in itertools.product(*labels)]


def thin(draws: xr.Dataset, keep: Sequence[str], count: int = KEPT_DRAWS) -> pd.DataFrame:
    """Evenly spaced draws, chain after chain."""
    blocks = []
    for name in keep:
        variable = draws[name]
        columns = column_names(name, [list(variable[dim].values) for dim in variable.dims[2:]])
        values = variable.values.reshape(-1, len(columns))
        rows = np.arange(count) * len(values) // count
        blocks.append(pd.DataFrame(values[rows].astype("float32"), columns=columns))
    return pd.concat(blocks, axis="columns")
