"""A view of a history whose later figures are wrong."""

import numpy as np
import pandas as pd

from ballotbook.history.view import View


def corrupted(as_of, after):
    """Every figure that became known later than `after` is scrambled."""

    def load(table):
        rows = table()
        later = rows["known_on"] > pd.Timestamp(after)
        for column in rows.select_dtypes("float"):
            figures = rows.loc[later, column].to_numpy(copy=True)
            rows.loc[later, column] = np.random.default_rng(0).permutation(figures)
        return rows

    return View(as_of, load)
