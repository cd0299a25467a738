"""The models' priors beside their posteriors, in the reader's units."""

from collections.abc import Mapping

import pandas as pd

from ballotbook.display import words
from ballotbook.display.tables import Markup
from ballotbook.stats.design import Prior
from ballotbook.stats.posterior import Posterior

# Near one half, a logit is worth this many points.
LEAD, TURNOUT = 50, 25


def in_points(logits: float) -> str:
    return words.decimal(LEAD * logits, 1)


def scale(prior: Prior, points: float = LEAD) -> float:
    return points if prior.unit == "logit" else 1


def key(of: str = "lead", points: float = LEAD) -> str:
    """How to read a `prior_table`."""
    return (
        "N(mean, SD) is a normal prior, and LN(median, SD of the log) a log-normal one. Posteriors "
        f"are mean ± SD, in their prior’s unit: pts are points of {of}, {points:g} to the logit."
    )


def sampled(fit: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A stored fit's `mean` and `sd`, by prior's name."""
    return Posterior(fit["draws"]).summary().set_index("label")


def prior_table(
    priors: Mapping[str, Prior],
    posteriors: Mapping[str, pd.DataFrame],
    symbols: Mapping[str, str] | None = None,
    points: float = LEAD,
) -> pd.DataFrame:
    """A row for each prior, and a column for each posterior, which has `mean` and `sd` by name.

    `symbols` gives each prior's place in the chapter's equations, in TeX.
    """
    rows = [
        {
            "Term": prior.label,
            "Symbol": Markup(f"${symbols[name]}$") if symbols else None,
            "Multiplies": Markup(f"`{prior.column}`") if prior.column else None,
            "Prior": _prior(prior, points),
            **{
                title: _posterior(prior, fit.loc[name], points) for title, fit in posteriors.items()
            },
        }
        for name, prior in priors.items()
    ]
    return pd.DataFrame(rows).dropna(axis="columns", how="all")


def _prior(prior: Prior, points: float) -> Markup:
    """Exact, so that the model can be written out from it."""
    times = scale(prior, points)
    family, spread = ("LN", prior.spread) if prior.size else ("N", times * prior.spread)
    unit = " pts" if prior.unit == "logit" else ""
    text = f"{family}({times * prior.centre:g},\N{NO-BREAK SPACE}{spread:g}){unit}"
    return Markup(text.replace("-", "−"))


def _posterior(prior: Prior, found: pd.Series, points: float) -> str | None:
    """Nothing where the data never touched the prior, as when its column is always nought."""
    if abs(found["sd"] - prior.spread) + abs(found["mean"] - prior.centre) < 1e-9:
        return None
    mean, sd = scale(prior, points) * found[["mean", "sd"]]
    digits = 1 if prior.unit == "logit" and sd >= 0.095 else 2
    return f"{words.decimal(mean, digits)} ± {words.decimal(sd, digits)}"
