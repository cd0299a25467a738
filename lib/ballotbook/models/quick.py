"""Short, ungated runs of many variants of one model, for the ledger."""

from collections.abc import Iterable, Iterator, Sequence

import nutpie
import pandas as pd
import pymc as pm

from ballotbook.models.sampling import thin


def quick_fits(variants: Iterable[pm.Model], keep: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Draws of each variant. They must differ in their data alone, so one compilation serves."""
    compiled = None
    for model in variants:
        compiled = compiled or nutpie.compile_pymc_model(model)
        data = {variable.name: variable.get_value() for variable in model.data_vars}
        trace = nutpie.sample(
            compiled.with_data(**data), draws=400, tune=200, chains=1, seed=2026,
            save_warmup=False, progress_bar=False,
        )  # fmt: skip
        yield thin(trace, keep)
