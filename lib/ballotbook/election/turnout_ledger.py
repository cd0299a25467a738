"""Every form of the turnout model that was scored, as recorded in data/ledger/."""

import pandas as pd

from ballotbook.reads import data_file
from ballotbook.stats.ledger import paired_gap


def turnout_variants() -> pd.DataFrame:
    """In the order tried, each with its gap to the form that it was tried `against`."""
    variants = pd.read_csv(data_file("ledger/turnout.csv"), index_col="variant")
    gaps = {
        name: turnout_gap(recorded_losses(name), recorded_losses(against))
        for name, against in variants["against"].items()
    }
    return variants.join(pd.DataFrame(gaps).T)


def recorded_losses(variant: str) -> pd.DataFrame:
    """What `turnout_backtest.turnout_losses` gave when that variant was scored."""
    losses = pd.read_csv(data_file("ledger/turnout_losses.csv"), index_col=["variant", "cycle"])
    return losses.loc[variant]


def turnout_gap(tried: pd.DataFrame, standing: pd.DataFrame) -> pd.Series:
    """Over the cycles that `standing` has."""
    tried = tried.loc[standing.index]
    return paired_gap(tried, standing)


def hindsight_trials() -> pd.DataFrame:
    """The rough trials behind the base: root mean square misses of national turnout, in points."""
    return pd.read_csv(data_file("ledger/turnout_hindsight.csv"), dtype=str)


def version_2_variants() -> pd.DataFrame:
    """Scored by version 2's rule: the CRPS of counties in four midterms, over version 1's."""
    return pd.read_csv(data_file("ledger/turnout_version_2.csv"), keep_default_na=False)
