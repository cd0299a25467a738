"""Raters' words as numbers."""

import pandas as pd

STEPS = {"safe": 3.0, "likely": 2.0, "lean": 1.0, "tilt": 0.5}


def rating_step(labels: pd.Series) -> pd.Series:
    """From +3, safe for the Democratic side, to -3. Rated independents all faced Republicans."""
    text = labels.astype(str).str.strip().str.lower()
    parts = text.str.extract(r"^(safe|likely|lean|tilt)s? ([dri])")
    step = parts[0].map(STEPS) * parts[1].map({"d": 1, "i": 1, "r": -1})
    return step.mask(text.str.startswith("toss"), 0.0).astype(float)
