"""The files behind the site's explorers. All wording is done here, so the browser only lays it out.

An explorer is a folder. `index.json` lists its entries for sorting, and holds the charts that
they share. `names.json` has all that a search reads. The pages of a list's entries are in a file
for each state.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
import vl_convert

from ballotbook.calendar import REPLAY_CYCLE, cycle_of, described_cycles
from ballotbook.display import theme
from ballotbook.display.drawing import Chart, as_spec
from ballotbook.publish import edition
from ballotbook.publish.edition import GENERATED
from ballotbook.races.result import Forecast

SITE_DATA = GENERATED / "site"
BLIND, REPLAY = "Version 1\nbuilt blind, after the vote", "Replay\nmade knowing the result"
COMPARED = "The result, beside our forecasts"

type Block = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    id: str
    state: str
    cells: list[str]  # its row in the list; the first is its name
    order: list[float | str]  # what each cell sorts by
    names: dict[str, int]  # all that it is called, title first, with the size that ranks a match
    keywords: str  # what a search may add to any of those
    summary: str
    blocks: list[Block]
    group: str = ""
    band: str = ""
    # The id and name of each entry that its page links to.
    related: list[tuple[str, str]] = field(default_factory=list)
    # Signals that its charts read.
    signals: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Listing:
    columns: list[str]
    entries: list[Entry]
    key: str = ""  # its `year` in an address
    via: str = ""  # what comes before another name by which an entry was found


def days(as_of: date) -> list[date]:
    """This day, and each later cycle's."""
    return [as_of, *(edition.day(year) for year in described_cycles() if year > cycle_of(as_of))]


def forecasts(as_of: date) -> dict[int, Forecast]:
    return {cycle_of(day): edition.forecast(day) for day in days(as_of)}


def cycle_name(year: int) -> str:
    return f"{year} {'replay' if year == REPLAY_CYCLE else 'forecast'}"


def rows_by(table: pd.DataFrame, key: str = "race_id") -> dict[str, list[Any]]:
    rows = defaultdict(list)
    for row in table.itertuples():
        rows[getattr(row, key)].append(row)
    return rows


def table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], note: str = ""
) -> Block:
    return {"title": title, "columns": columns, "rows": list(rows), "note": note}


def chart(title: str, name: str, alt: str, data: Mapping[str, object], note: str = "") -> Block:
    return {"title": title, "chart": name, "alt": alt, "data": data, "note": note}


def write(name: str, listings: Sequence[Listing], charts: Mapping[str, Chart]) -> None:
    folder = SITE_DATA / name
    shutil.rmtree(folder, ignore_errors=True)
    listed = ("id", "state", "cells", "order", "group", "band")
    lists = []
    files: dict[str, dict[str, Block]] = {}
    # Many entries have the same keywords, so the file gives them once, and a search fetches less.
    names: dict[str, dict[str, dict[str, int]]] = defaultdict(dict)
    for listing in listings:
        rows = [{key: value for key in listed if (value := vars(e)[key])} for e in listing.entries]
        lists.append(vars(listing) | {"entries": rows})
        for entry in listing.entries:
            page = {key: vars(entry)[key] for key in ("summary", "related", "blocks", "signals")}
            files.setdefault(listing.key + entry.state, {})[entry.id] = page
            names[entry.keywords][entry.id] = entry.names
    specs = {key: live(value) for key, value in charts.items()}
    index = {"lists": lists, "charts": specs}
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
