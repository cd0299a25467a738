"""The files that the site offers."""

import shutil
from pathlib import Path

import pandas as pd

from ballotbook.display import tables, words
from ballotbook.election.tables import write_forecast
from ballotbook.output import write_tables
from ballotbook.paths import DATA, RELEASES
from ballotbook.publish.edition import GENERATED
from ballotbook.publish.tables import backtest_tables
from ballotbook.races.result import Forecast
from ballotbook.rivals.peers import peer_comparisons
from ballotbook.rivals.presidency import PRESIDENCY
from ballotbook.sources.download import catalogue

FOLDER = GENERATED / "downloads"
DICTIONARY = DATA / "dictionary.csv"


def write(forecast: Forecast) -> pd.DataFrame:
    """Writes them, and lists each with a link and its size."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    write_tables(backtest_tables() | {"peer_scores": peer_scores()}, FOLDER)
    shutil.copy(RELEASES / "v1/starting-model/races.csv", FOLDER / "starting_model_races.csv")
    shutil.copy(DICTIONARY, FOLDER)
    write_forecast(forecast, FOLDER, compact=True)
    return pd.DataFrame(map(_listing, sorted(FOLDER.iterdir())))


def released(version: str, day: str) -> tables.Markup:
    """Copies a release's main tables for one day to the site, and links to them."""
    folder = GENERATED / "releases" / version / day
    folder.mkdir(parents=True, exist_ok=True)
    names = ("races.csv", "chambers.csv", "states.csv", "counties.csv")
    copies = (Path(shutil.copy(RELEASES / version / day / name, folder)) for name in names)
    return tables.Markup(", ".join(str(_link(copy)) for copy in copies))


def peer_scores() -> pd.DataFrame:
    """Means over many races, from which no peer's forecast can be read."""
    tables = peer_comparisons()["each"], PRESIDENCY.load()["peers"]
    table = pd.concat([t.astype({"as_of": str}) for t in tables], ignore_index=True)
    return table.drop(columns=table.filter(regex="horizon|cycle|_mean|coverage80_gap")).round(5)


def _listing(path: Path) -> dict[str, object]:
    return {"File": _link(path), "Kilobytes": words.count(path.stat().st_size / 1000 + 0.5)}


def _link(path: Path) -> tables.Markup:
    return tables.Markup(f"[{tables.escape(path.name)}](/{path.as_posix()}){{.site-link}}")


def repairs() -> dict[str, pd.DataFrame]:
    """Each file of data/corrections/, by its name."""
    paths = sorted(DATA.glob("corrections/*.csv"))
    return {path.name: pd.read_csv(path, dtype=str) for path in paths}


def repair_files() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "File": _link(Path("data/corrections", name)),
            "Repairs": len(rows),
            "A reason, for example": rows["reason"].mode()[0],
        }
        for name, rows in repairs().items()
    )


def folder_credits() -> pd.DataFrame:
    """The files that the project ships, in each year's folder."""
    paths = sorted(DATA.glob("[0-9]*/credits.csv"))
    rows = pd.concat(pd.read_csv(path).assign(year=path.parent.name) for path in paths)
    name = rows["file"].str.removesuffix(".csv").str.replace("_", " ").str.capitalize()
    return _sources(rows.assign(name=name + ", " + rows["year"]))


def pinned() -> pd.DataFrame:
    return _sources(pd.DataFrame(catalogue().values()).sort_values("name", kind="stable"))


def _sources(rows: pd.DataFrame) -> pd.DataFrame:
    names = {
        "name": "Data set",
        "publisher": "Publisher",
        "repo": "Repository",
        "licence": "Licence",
    }
    table = rows[list(names)].drop_duplicates()
    links = table["repo"].map(
        lambda repo: tables.Markup(f"[{tables.escape(repo)}](https://github.com/{repo})"),
        na_action="ignore",
    )
    return table.assign(repo=links).rename(columns=names)
