"""What we said: a small file for each day, data/YEAR/published/DAY.csv.

A row's `kind` is `about` the file, a `cause` of change, or the odds of a `chamber` or a `race`,
or a national `vote`. Column `part_1` is how far the first cause moved each row's odds.
"""

from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from ballotbook.calendar import cycle_of
from ballotbook.output import as_text, replace_text
from ballotbook.races.result import Forecast
from ballotbook.reads import data_file, data_files
from ballotbook.store import remembered

SHARES = ["dem_share", "share_lo80", "share_hi80"]
SEATS = ["dem_seats", "seats_lo80", "seats_hi80", "dem_seats_mean", "rep_seats_mean"]
FIGURES = ["dem_win_prob", "rep_win_prob", *SHARES, *SEATS]
COLUMNS = pa.schema(
    {"id": "string", **dict.fromkeys(FIGURES, "float64"), "kind": "string", "text": "string"}
)
DIGITS = 4


@dataclass(frozen=True)
class Record:
    as_of: date
    written: datetime
    model: str
    since: date | None  # the day of the record that `parts` start from
    odds: pd.DataFrame  # `kind` and FIGURES, by office, national vote or race id
    parts: pd.DataFrame  # the same rows, and a column for each cause of change in `dem_win_prob`

    @property
    def is_replay(self) -> bool:
        """Worked out on another day than the one that it describes."""
        return self.written.date() != self.as_of


def odds_of(forecast: Forecast) -> pd.DataFrame:
    control = {"dem_control_prob": "dem_win_prob", "rep_control_prob": "rep_win_prob"}
    draws = forecast.national.filter(["house_vote", "popular_vote"]).astype(float)
    votes = pd.concat([draws.mean(), *(draws.quantile(q) for q in (0.1, 0.9))], axis=1, keys=SHARES)
    tables = {
        "chamber": forecast.chambers.set_index("office").rename(columns=control),
        "vote": votes,
        "race": forecast.races.set_index("race_id"),
    }
    rows = (table.reindex(columns=FIGURES).assign(kind=kind) for kind, table in tables.items())
    table = pd.concat(rows).rename_axis("id")
    return table[FIGURES].astype(float).round(DIGITS).assign(kind=table["kind"])


def record_path(day: date) -> Path:
    return data_file(f"{cycle_of(day)}/published/{day}.csv")


def published_days(cycle: int) -> list[date]:
    return [date.fromisoformat(Path(n).stem) for n in data_files(f"{cycle}/published/2*-??-??.csv")]


def write_record(record: Record) -> None:
    about = {
        "as_of": record.as_of,
        "written": record.written.isoformat(timespec="seconds"),
        "model": record.model,
        "since": record.since or "",
    }
    numbers = [f"part_{n}" for n in range(1, record.parts.shape[1] + 1)]
    parts = record.parts.set_axis(numbers, axis="columns").round(DIGITS)
    causes = as_text(pd.Series(record.parts.columns, numbers))
    rows = [
        pd.DataFrame({"kind": "about", "text": pd.Series(about).astype(str)}),
        pd.DataFrame({"kind": "cause", "text": causes}),
        record.odds.join(parts.where(parts != 0)),
    ]
    table = pd.concat(rows).reset_index(names="id")[["kind", "id", *FIGURES, *numbers, "text"]]
    text = table.to_csv(index=False, float_format="%.8g", lineterminator="\n")
    replace_text(record_path(record.as_of), text)


def read_record(path: Path) -> Record:
    table = pd.read_csv(path, index_col="id", dtype={"text": str})
    is_text = table["kind"].isin(["about", "cause"])
    text, rows = table.loc[is_text, "text"].fillna(""), table[~is_text]
    return Record(
        as_of=date.fromisoformat(text["as_of"]),
        written=datetime.fromisoformat(text["written"]),
        model=text["model"],
        since=date.fromisoformat(text["since"]) if text["since"] else None,
        odds=rows[[*FIGURES, "kind"]],
        parts=rows.filter(like="part_").fillna(0.0).rename(columns=text),
    )


def records(cycle: int, until: date = date.max, most: int | None = None) -> list[Record]:
    """The newest `most` up to that day, oldest first."""
    days = [day for day in published_days(cycle) if day <= until]
    return [read_record(record_path(day)) for day in days[-most if most else 0 :]]


@remembered
def trend(cycle: int) -> pd.DataFrame:
    """Every record's odds by `id`, with its `as_of`, `is_replay` and whether `is_new_model`."""
    # A campaign has hundreds of files, which Arrow reads many times faster than pandas.
    days = published_days(cycle)
    wanted = csv.ConvertOptions(column_types=COLUMNS, include_columns=COLUMNS.names)
    files = [csv.read_csv(record_path(day), convert_options=wanted) for day in days]
    rows = pa.concat_tables([COLUMNS.empty_table(), *files]).to_pandas()
    rows["as_of"] = pd.DatetimeIndex(days).repeat([len(file) for file in files])
    about = rows[rows["kind"] == "about"].pivot(index="as_of", columns="id", values="text")
    about = about.reindex(columns=["as_of", "written", "model"]).astype(str)
    flags = pd.DataFrame(
        {
            "is_replay": about["written"].str[:10] != about["as_of"],
            "is_new_model": about["model"] != about["model"].shift().fillna(about["model"]),
        }
    )
    odds = rows[~rows["kind"].isin(["about", "cause"])].drop(columns="text")
    return odds.join(flags, on="as_of").reset_index(drop=True)
