"""Places that are alike, in their people, their politics and their position, miss together."""

import numpy as np
import pandas as pd

# How far apart two places are on each count when that alone cuts their likeness to 0.6. Traits
# are in SDs, lean in logits, and position in the map's units, of which 200 are about 1,000 km.
REACH = {"college": 2, "black": 2, "hispanic": 2, "lean": 0.6, "east": 200, "south": 200}
PATTERNS = 12


def with_likeness(races: pd.DataFrame) -> pd.DataFrame:
    """Adds `alike_0` and on: the leading eigenvectors of a squared-exponential kernel, scaled so
    that two races' products sum to about their likeness."""
    points = (races[list(REACH)] / pd.Series(REACH)).to_numpy(float)
    likeness = np.exp(-0.5 * ((points[:, None] - points) ** 2).sum(axis=-1))
    values, vectors = np.linalg.eigh(likeness)
    patterns = pd.DataFrame(
        (vectors * np.sqrt(values.clip(min=0)))[:, ::-1][:, :PATTERNS], races.index
    )
    return races.join(patterns.reindex(columns=range(PATTERNS), fill_value=0).add_prefix("alike_"))
