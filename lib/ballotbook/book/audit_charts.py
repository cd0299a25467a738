"""The reviewer's figures, drawn with ArviZ and seaborn. Each takes its width last."""

import math
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

import arviz as az
import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import xarray as xr
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.special import ndtri

from ballotbook.book import audit
from ballotbook.display import drawing, theme
from ballotbook.stats.design import Prior
from ballotbook.stats.inference import by_chain

# Figures are laid out in points, and shown at a pixel to the point.
PER_INCH, PANEL_HEIGHT = 72, 140
REAL = {"color": theme.INK, "linewidth": 1.5}

mpl.rcParams.update(theme.MATPLOTLIB)
for font in drawing.FONTS.glob("public-sans-*.ttf"):
    font_manager.fontManager.addfont(font)


def ranks(fit: xr.DataTree, priors: Mapping[str, Prior], width: int) -> Figure:
    """`fit` is from `inference_data`."""
    tree = xr.DataTree.from_dict({"posterior": _labelled(fit, priors)})
    figure = _arviz(az.plot_rank, tree, width, method="envelope", envelope_prob=0.99, thin=False)
    return _finished(figure, "Rank among all chains’ draws")


def prior_and_posterior(fit: xr.DataTree, priors: Mapping[str, Prior], width: int) -> Figure:
    posterior = _labelled(fit, priors)
    count = posterior.sizes["chain"] * posterior.sizes["draw"]
    # Evenly spaced quantiles draw a smoother curve than so few random draws would.
    normal = ndtri((np.arange(count) + 0.5) / count)
    before = {
        p.label: audit.scale(p)
        * (p.centre * np.exp(p.spread * normal) if p.size else p.centre + p.spread * normal)
        for p in priors.values()
    }
    tree = xr.DataTree.from_dict({"prior": by_chain(pd.DataFrame(before)), "posterior": posterior})
    colours = [theme.CONTRAST, theme.TURNOUT]
    figure = _arviz(az.plot_prior_posterior, tree, width, color=colours)
    figure.legends.clear()
    figure.legend(figure.axes[0].lines, ["Prior", "Posterior"], loc="outside upper left", ncols=2)
    return _finished(figure, "Points of lead")


def predictive_check(histograms: pd.DataFrame, width: int) -> Figure:
    """A panel for each kind `of` miss, from `election.checks`."""
    figure, panels = _panels(histograms, "of", width)
    for axes, rows in panels:
        rows = rows.assign(miss=audit.LEAD * rows["miss"])
        axes.fill_between("miss", "lo80", "hi80", data=rows, alpha=0.3, linewidth=0)
        sns.lineplot(rows, x="miss", y="real", ax=axes, **REAL)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    return _finished(figure, "Points of lead")


def residuals(races: pd.DataFrame, by: str, title: str, width: int) -> Figure:
    """The median and the middle 80% of each `office`'s `miss`, at each value of `by`."""
    figure, panels = _panels(races, "office", width, most=2)
    for axes, rows in panels:
        axes.axhline(0, color=theme.MUTED, linewidth=0.8)
        sns.lineplot(rows, x=by, y="miss", estimator="median", errorbar=("pi", 80), ax=axes)
    return _finished(figure, title)


def _labelled(fit: xr.DataTree, priors: Mapping[str, Prior]) -> xr.Dataset:
    """A variable for each of these priors, under its label and in the reader's units."""
    terms = {
        name: draws
        for variable, vector in fit["posterior"].to_dataset().items()
        for name, draws in vector.to_dataset(f"{variable}_term").items()
    }
    return xr.Dataset({p.label: audit.scale(p) * terms[name] for name, p in priors.items()})


def _layout(panels: int, width: int, most: int = 3) -> tuple[int, int, tuple[float, float]]:
    across = most if width > theme.NARROW else 2
    down = math.ceil(panels / across)
    return down, across, (width / PER_INCH, (down * PANEL_HEIGHT + 30) / PER_INCH)


def _arviz(plot: Callable[..., Any], tree: xr.DataTree, width: int, **more: Any) -> Figure:
    _, across, size = _layout(len(tree["posterior"].data_vars), width)
    drawn = plot(
        tree, backend="matplotlib", col_wrap=across, figure_kwargs={"figsize": size}, **more
    )
    figure = drawn.viz["figure"].item()
    plt.close(figure)  # or else a notebook would show it a second time
    return figure


def _panels(
    table: pd.DataFrame, by: str, width: int, most: int = 3
) -> tuple[Figure, list[tuple[Any, pd.DataFrame]]]:
    down, across, size = _layout(table[by].nunique(), width, most)
    figure = Figure(size)
    groups = enumerate(table.groupby(by, sort=False), 1)
    return figure, [
        (figure.add_subplot(down, across, place, title=name), rows)
        for place, (name, rows) in groups
    ]


def _finished(figure: Figure, x_title: str) -> Figure:
    for axes in figure.axes:
        axes.set(xlabel="", ylabel="", title=textwrap.fill(axes.get_title(), 22))
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.tick_params(length=0, pad=5)
    figure.supxlabel(x_title)
    return figure
