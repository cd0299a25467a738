import numpy as np
import xarray as xr

from ballotbook.stats.sampling import MIN_ESS, converged, diagnose


def diagnosed(draws):
    dims = ("chain", "draw")
    groups = {
        "posterior": xr.Dataset({"x": (dims, draws)}),
        "sample_stats": xr.Dataset({"diverging": (dims, np.zeros(draws.shape, bool))}),
    }
    return diagnose(xr.DataTree.from_dict(groups), ["x"])


def test_the_gate_refuses_chains_that_mix_in_the_bulk_but_stick_in_the_tails():
    draws = np.random.default_rng(0).normal(size=(4, 1000))
    assert converged(diagnosed(draws)).item()
    # Each chain keeps its draws, but visits the furthest quarter of them in two long stays.
    stays = np.arange(1000) % 500 < 125
    for chain in draws:
        is_far = abs(chain) >= np.sort(abs(chain))[750]
        chain[stays], chain[~stays] = chain[is_far], chain[~is_far]
    found = diagnosed(draws)
    assert found["ess_tail"].item() < MIN_ESS < found["ess_bulk"].item()
    assert found["rhat"].item() < 1.01 and not converged(found).item()
