"""Tables and charts of the race backtests."""

from collections.abc import Callable, Mapping
from functools import partial

import altair as alt
import pandas as pd

from ballotbook.book import show
from ballotbook.calendar import BACKTEST_CYCLES
from ballotbook.display import theme, words
from ballotbook.display.drawing import Chart
from ballotbook.display.tables import Formats, Markup
from ballotbook.election.backtest import backtest
from ballotbook.election.walk import AUTUMN
from ballotbook.paths import RELEASES
from ballotbook.stats.scores import score_by

VERSION_1, VERSION_2 = "version_1", "version_2"
MODELS = {
    "final": "Our model",
    VERSION_2: "Version 2",
    VERSION_1: "Version 1",
    "fundamentals": "National polls only",
    "no_polls": "No polls",
    "poll_average": "Poll average",
    "joint": "Joint update",
    "blend": "Precision blend",
    "stacking": "Stacking",
    "uniform_swing": "Uniform swing",
    "presidential_lean": "Presidential lean",
}
# Each of the backtest's days, by about how many months are left.
MONTHS_LEFT = {
    "22 months": 22, "16 months": 16, "12 months": 12, "6 months": 6, "3 months": 3,
    "1 October": 1, "eve": 0,
}  # fmt: skip
HORIZONS = {name: name for name in MONTHS_LEFT} | {"eve": "Election eve"}
# Turnout First's backtests as of 1 October: Brier score, share error and 80% coverage.
TURNOUT_FIRST = {
    ("Senate and governor", 2018): (0.062, 0.027, 0.71),
    ("Senate and governor", 2022): (0.031, 0.027, 0.77),
    ("House", 2018): (0.058, 0.028, 0.99),
    ("House", 2022): (0.031, 0.022, 0.91),
}
SCORES = {
    "races": "Races",
    "brier": "Brier",
    "log_loss": "Log loss",
    "share_mae": "Error",
    "crps": "CRPS",
    "coverage50": "In 50%",
    "coverage80": "In 80%",
    "coverage95": "In 95%",
}


def brier(value: float, digits: int = 3, signed: bool = False) -> str:
    return words.decimal(value, digits, signed)


error = words.bare_points
COMPARED: dict[str, Callable[..., str]] = {
    "brier": brier,
    "share_mae": error,
    "coverage80": words.percent,
}
FORMATS: Formats = {
    "Races": words.count,
    **dict.fromkeys(["Brier", "Log loss"], brier),
    **dict.fromkeys(["Error", "CRPS"], error),
    **dict.fromkeys(["In 50%", "In 80%", "In 95%"], words.percent),
}


def in_autumn(table: str) -> pd.DataFrame:
    """The rows of 1 October and the eve, up to 2024, which every version has forecast."""
    rows = backtest(table)
    return rows[rows["horizon"].isin(AUTUMN) & (rows["cycle"] <= BACKTEST_CYCLES[-1])]


def beside_earlier_versions(races: pd.DataFrame) -> pd.DataFrame:
    """With what each release froze for the same races and days, as further `model`s."""
    cases = races.loc[races["model"] == "final", ["as_of", "race_id", "office", "cycle", "horizon"]]
    tables = [races]
    for model, release in {VERSION_2: "v2", VERSION_1: "v1"}.items():
        frozen = pd.read_csv(RELEASES / release / "backtest/backtest_races.csv")
        frozen = frozen[frozen["model"] == "final"].merge(cases, validate="one_to_one")
        tables.append(frozen.assign(model=model))
    return pd.concat(tables, ignore_index=True)


def show_scores(
    predictions: pd.DataFrame,
    by: Mapping[str, str],
    title: str,
    scores: str = "",
    note: str = "",
    folded_under: str = "",
) -> None:
    """`by` maps columns to their headings, and `scores` names some of `SCORES`, or else all."""
    table = score_by(predictions, list(by))
    labels = {"model": MODELS, "office": words.OFFICE_NAMES, "horizon": HORIZONS}
    table = table.sort_values(
        list(by), key=lambda c: c.map(list(labels[c.name]).index) if c.name in labels else c
    )
    table = table.replace(labels)[[*by, *(scores.split() or SCORES)]]
    show.table(table.rename(columns={**by, **SCORES}), title, FORMATS, note, folded_under)


def favourites(predictions: pd.DataFrame, least: float = 0.6, most: float = 0.9) -> pd.DataFrame:
    """By party: the mean chance `given` to its favourites in a band, and the share that `won`."""
    chance, won = predictions["dem_win_prob"], predictions["dem_won"]
    sides = {"Democratic": (chance, won), "Republican": (1 - chance, 1 - won)}
    rows = {
        party: pd.DataFrame({"given": given, "won": wins})[given.between(least, most)].mean()
        for party, (given, wins) in sides.items()
    }
    return pd.DataFrame(rows).T


def pit_histogram(pit: pd.Series, panels: pd.Series, cases: str) -> Chart:
    """Where each result fell among its draws."""
    tenth = (10 * pit).clip(upper=9.5).astype(int).rename("tenth")
    rows = (
        tenth.groupby(panels.rename("panel")).value_counts(normalize=True).reset_index(name="share")
    )
    rows = rows.assign(left=rows["tenth"] / 10 + 0.004, right=rows["tenth"] / 10 + 0.096, zero=0)
    bars = alt.Chart().mark_rect().encode(
        alt.X("left:Q", title="Rank of the result").axis(format="%", values=[0, 0.5, 1]),
        alt.Y("share:Q", title=cases).axis(format="%", tickCount=4),
        x2="right:Q",
        y2="zero:Q",
    )  # fmt: skip
    even = alt.Chart().mark_rule(color=theme.INK, strokeDash=[3, 3]).encode(y=alt.datum(0.1))
    across = min(panels.nunique(), 4)
    return alt.layer(bars, even, data=rows, height=130).facet("panel:N", columns=across)


def seat_totals(seats: pd.DataFrame) -> Chart:
    rows = seats.assign(office=seats["office"].map(words.OFFICE_NAMES))
    base = alt.Chart().encode(alt.Y("cycle:O", title=None))
    x = alt.X("seats_lo80:Q", title="Democratic seats").scale(zero=False, padding=8)
    x = x.axis(tickCount=4)
    return (
        alt.layer(
            base.mark_rule(strokeWidth=8, color=theme.TURNOUT, opacity=0.35).encode(
                x, x2="seats_hi80:Q"
            ),
            base.mark_point(shape="diamond", color=theme.INK, opacity=1).encode(x="actual_seats:Q"),
            data=rows,
            height=170,
        )
        .facet("office:N", columns=3)
        .resolve_scale(x="independent")
    )


def peer_table(comparisons: pd.DataFrame) -> pd.DataFrame:
    """Our score and theirs, wherever the peer published enough to be scored."""

    def compared(row: pd.Series, score: str, write: Callable[..., str]) -> object:
        if pd.isna(row[score]):
            return None
        pair = f"{write(row[score])} v {write(row[f'{score}_peer'])}"
        if score == "coverage80":
            return pair
        low, high = (write(row[f"{score}_gap_{end}"], signed=True) for end in ("lo80", "hi80"))
        parts = pair, f"({low} to {high})"  # A narrow column breaks only between them.
        return Markup(" ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts))

    writers = COMPARED | {"share_mae": partial(error, digits=2)}
    writers = {score: write for score, write in writers.items() if score in comparisons}
    return pd.DataFrame(
        {
            "Peer": ", ".join([row["peer"], *_which(row)]),
            "Races": row["races"],
            **{SCORES[score]: compared(row, score, write) for score, write in writers.items()},
        }
        for _, row in comparisons.iterrows()
    )


def _which(row: pd.Series) -> list[str]:
    if "office" not in row:
        return ["eve" if row["horizon"] == "eve" else "October"]
    return [words.OFFICE_NAMES[row["office"]], words.day(row["as_of"])]


def beside_turnout_first(races: pd.DataFrame) -> pd.DataFrame:
    rows = races.query("model == 'final' and clean and horizon == '1 October'")
    kinds = rows["office"].eq("house").map({True: "House", False: "Senate and governor"})
    ours = score_by(rows.assign(kind=kinds), ["kind", "cycle"]).set_index(["kind", "cycle"])
    return pd.DataFrame(
        {"Races": f"{kind}, {cycle}"}
        | {
            SCORES[name]: f"{write(ours.at[(kind, cycle), name])} v {write(theirs)}"
            for (name, write), theirs in zip(COMPARED.items(), figures, strict=True)
        }
        for (kind, cycle), figures in TURNOUT_FIRST.items()
    )
