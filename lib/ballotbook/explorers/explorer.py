"""The files behind the site's explorers. All wording is done here, so the browser only lays it out.

An explorer is a folder. `index.json` lists its entries for sorting, and holds the charts that
they share. `names.json` has all that a search reads. Each entry's page is in a file of `pages/`.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
import vl_convert

from ballotbook.calendar import described_cycles, has_results, live_cycle
from ballotbook.display import theme, words
from ballotbook.display.drawing import Chart, as_spec
from ballotbook.publish import edition
from ballotbook.publish.edition import GENERATED
from ballotbook.races.result import Forecast

SITE_DATA = GENERATED / "site"
BLIND = "First forecast\nbuilt blind, after the vote"

type Block = dict[str, Any]
# Text, whose second line is set small, or that and the address to which it links.
type Cell = str | tuple[str, str]


@dataclass(frozen=True)
class Entry:
    id: str
    cells: list[str]  # its row in the list; the first is its name
    order: list[float | str]  # what each cell sorts by
    names: dict[str, int]  # all that it is called, title first, with the size that ranks a match
    keywords: str  # what a search may add to any of those
    dateline: str
    summary: str
    blocks: list[Block]
    group: str = ""
    band: str = ""
    related: list[Cell] = field(default_factory=list)
    # Signals that its charts read.
    signals: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Listing:
    columns: list[str]
    entries: list[Entry]
    key: str = ""  # its `year` in an address
    via: str = ""  # what comes before another name by which an entry was found


def forecasts(asked: str = "") -> dict[int, Forecast]:
    """The live cycle's, and then each earlier one's. A day that is `asked` for moves its own."""
    years = [year for year in reversed(described_cycles()) if year <= live_cycle()]
    return {year: edition.forecast(edition.day(year, asked)) for year in years}


def cycle_name(year: int) -> str:
    return f"{year} {'replay' if has_results(year) else 'forecast'}"


def replay_label(year: int) -> str:
    """No fit has seen the live cycle's results."""
    how = "worked out after the vote" if year == live_cycle() else "made knowing the result"
    return f"Replay\n{how}"


def rows_by(table: pd.DataFrame, key: str = "race_id") -> dict[str, list[Any]]:
    rows = defaultdict(list)
    for row in table.itertuples():
        rows[getattr(row, key)].append(row)
    return rows


def about(number: float) -> str:
    """Three significant figures, which is already more than a forecast can promise."""
    return words.count(float(f"{number:.3g}"))


def table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]], note: str = ""
) -> Block:
    return {"title": title, "columns": columns, "rows": list(rows), "note": note}


def chart(title: str, name: str, alt: str, data: Mapping[str, object], note: str = "") -> Block:
    return {"title": title, "chart": name, "alt": alt, "data": data, "note": note}


def write(
    name: str, listings: Sequence[Listing], charts: Mapping[str, Chart], digits: int = 100
) -> None:
    """Pages share a file if their ids start with the same `digits`."""
    folder = SITE_DATA / name
    shutil.rmtree(folder, ignore_errors=True)
    listed = ("id", "cells", "order", "group", "band")
    paged = ("dateline", "summary", "related", "blocks", "signals")
    lists = []
    files: dict[str, dict[str, Block]] = {}
    # Many entries have the same keywords, so the file gives them once, and a search fetches less.
    names: dict[str, dict[str, dict[str, int]]] = defaultdict(dict)
    for listing in listings:
        rows = [{key: value for key in listed if (value := vars(e)[key])} for e in listing.entries]
        lists.append(vars(listing) | {"entries": rows})
        for entry in listing.entries:
            page = {key: vars(entry)[key] for key in paged}
            files.setdefault(f"pages/{entry.id[:digits]}", {})[entry.id] = page
            names[entry.keywords][entry.id] = entry.names
    specs = {key: live(value) for key, value in charts.items()}
    index = {"lists": lists, "charts": specs, "digits": digits}
    for file, content in {"index": index, "names": names, **files}.items():
        write_json(folder / f"{file}.json", content)


def live(figure: Chart) -> dict[str, Any]:
    """A chart for the browser to draw, with the copy of Vega that the site serves to draw it."""
    bundle, stamp = SITE_DATA / "vega.js", GENERATED / f"vega-{version('vl-convert-python')}"
    if not (bundle.exists() and stamp.exists()):
        bundle.parent.mkdir(parents=True, exist_ok=True)
        script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
        bundle.write_text(script, encoding="utf-8")
        stamp.touch()
    return as_spec(figure) | {"width": "container", "autosize": theme.FIT}


def write_json(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(content, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    path.write_text(text, encoding="utf-8")
