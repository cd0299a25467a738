"""Tables as Markdown, which the site and the PDF each set in their own way."""

import re
from collections import UserString
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from ballotbook.display import odds, words

type Formats = Mapping[str, str | Callable[[Any], str]]

MISSING = "–"
NUMBER = r"(?:(?:over |under |[DRI]\+|[-−+])?[\d.,]+%?|Even)"
# Odds, a range, a pair or an estimate with its interval reads as one figure, and stays on one line.
FIGURE = re.compile(
    rf"{NUMBER}( in 100| (to|v|of|±) {NUMBER}| \({NUMBER} to {NUMBER}\))?|{MISSING}"
)


class Markup(UserString):
    """Text that is already Markdown. All other text is escaped."""


def escape(text: object) -> str:
    if isinstance(text, Markup):
        return str(text)
    one_line = " ".join(str(text).split())
    # Two hyphens, as in a command's option, would be set as a dash.
    return re.sub(r"[\\`*_{}\[\]<>#|$@~^&!:]|-(?=-)", r"\\\g<0>", one_line)


def markdown(frame: pd.DataFrame, formats: Formats | None = None) -> str:
    columns = [_cells(frame[name], (formats or {}).get(name)) for name in frame]
    rule = ["--:" if all(map(FIGURE.fullmatch, cells)) else ":--" for cells in columns]
    rows = [map(escape, frame.columns), rule, *zip(*columns, strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(column: pd.Series, form: str | Callable[[Any], str] | None) -> list[str]:
    write = form.format if isinstance(form, str) else form or _plain
    return [MISSING if pd.isna(value) else escape(write(value)) for value in column.tolist()]


def _plain(value: object) -> object:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, int):
        return value if abs(value) < 2100 else words.count(value)  # Years take no comma.
    if isinstance(value, float):
        return words.count(value) if abs(value) >= 1000 else f"{value:.3g}".replace("-", "−")
    return words.day(value) if isinstance(value, pd.Timestamp) else value


def race_link(race_id: str) -> Markup:
    name = words.race_name(race_id)
    link = f"[{name}](/chapters/races.qmd#{race_id}){{.site-link}}"
    return Markup(link if odds.has_page(race_id) else name)


def races(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of a forecast's races, as a reader wants them."""
    table = pd.DataFrame([_race_row(race) for race in odds.with_favourite(rows).itertuples()])
    is_named = (rows["dem_candidate"] + rows["rep_candidate"]).any()
    return table if is_named else table.rename(columns={"Candidates": "At stake"})


def _race_row(race: Any) -> dict[str, object]:
    return {
        "Race": race_link(race.race_id),
        "Candidates": odds.contest(race),
        "Favourite’s odds": Markup(f"[{odds.label(race)}]{{.odds .{race.band}}}"),
    } | dict(zip(("Lead", "80% interval"), leads(race), strict=True))


def leads(race: Any) -> tuple[str, str]:
    """The expected lead and its 80% interval."""
    if not race.contested:
        return MISSING, MISSING
    lead, low, high = (
        words.margin(share, race.dem_side, race.rep_side)
        for share in (race.dem_share, race.share_lo80, race.share_hi80)
    )
    return lead, f"{low} to {high}"
