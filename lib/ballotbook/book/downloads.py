"""The files that the site offers."""

import posixpath
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from ballotbook.calendar import REPLAY_CYCLE
from ballotbook.display import tables, words
from ballotbook.election.tables import write_forecast
from ballotbook.live.record import FIGURES, trend
from ballotbook.output import write_tables
from ballotbook.paths import DATA, RELEASES
from ballotbook.publish.edition import GENERATED, VERSION
from ballotbook.publish.tables import backtest_tables
from ballotbook.races.result import Forecast
from ballotbook.rivals.peers import peer_comparisons
from ballotbook.rivals.presidency import PRESIDENCY
from ballotbook.rivals.two_step.fits import BACKTEST
from ballotbook.sources.download import Source, catalogue

FOLDER = GENERATED / "downloads"
DICTIONARY = DATA / "dictionary.csv"
SOURCE_COLUMNS = ["Data set", "Publisher", "Pinned copy", "Licence"]
RECORD_COLUMNS = ["as_of", "is_replay", "is_new_model", "kind", "id", *FIGURES]
GITHUB = "https://github.com"


def write(forecasts: Mapping[int, Forecast]) -> dict[int, pd.DataFrame]:
    """Writes the files, and lists each year's. The replay's lie with the backtests, and each later
    year has a folder, which also holds its published record."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    write_tables(backtest_tables() | two_step_tables() | {"peer_scores": peer_scores()}, FOLDER)
    shutil.copy(RELEASES / "v1/starting-model/races.csv", FOLDER / "starting_model_races.csv")
    shutil.copy(DICTIONARY, FOLDER)
    listings = {}
    for year, forecast in forecasts.items():
        folder = FOLDER if year == REPLAY_CYCLE else FOLDER / str(year)
        write_forecast(forecast, folder, compact=True)
        if year != REPLAY_CYCLE:
            write_tables({"published": trend(year)[RECORD_COLUMNS]}, folder)
        listings[year] = pd.DataFrame(
            {
                "File": _link(path, f"{VERSION}-{forecast.as_of}"),
                "Kilobytes": words.count(path.stat().st_size / 1000 + 0.5),
            }
            for path in sorted(folder.glob("*.*"))
        )
    return listings


def released(version: str) -> pd.DataFrame:
    """Copies a whole release to the site, and links to the files of each of its folders."""
    home = GENERATED / "releases" / version
    shutil.copytree(RELEASES / version, home, dirs_exist_ok=True)
    files = {}
    for folder in sorted(path for path in home.iterdir() if path.is_dir()):
        is_day = folder.name[0].isdigit()
        part = words.day(folder.name) if is_day else folder.name.capitalize()
        files[part] = _links(folder.iterdir(), f"{version}-{folder.name}")
    files["Every part"] = _link(home / "manifest.json", version)
    return pd.DataFrame({"Part": list(files), "Files": list(files.values())})


def two_step_tables() -> dict[str, pd.DataFrame]:
    stored = BACKTEST.load()
    return {
        f"two_step_{name}": stored[name].drop(columns=["cycle", "horizon"])
        for name in ("races", "seats")
    }


def peer_scores() -> pd.DataFrame:
    """Means over many races, from which no peer's forecast can be read."""
    tables = peer_comparisons()["each"], PRESIDENCY.load()["peers"]
    table = pd.concat([t.astype({"as_of": str}) for t in tables], ignore_index=True)
    return table.drop(columns=table.filter(regex="horizon|cycle|_mean|coverage80_gap")).round(5)


def _link(path: Path, edition: str, text: str = "") -> tables.Markup:
    """Many files share a name, so each is saved under a longer one that gives its `edition`."""
    saved = f"ballot-book-{edition}-{path.name}"
    label = tables.escape(text or path.name)
    return tables.Markup(f'[{label}](/{path.as_posix()}){{.site-link download="{saved}"}}')


def _links(paths: Iterable[Path], edition: str) -> tables.Markup:
    return tables.Markup(", ".join(str(_link(path, edition)) for path in sorted(paths)))


def repairs() -> dict[str, pd.DataFrame]:
    """Each file of data/corrections/, by its name."""
    paths = sorted(DATA.glob("corrections/*.csv"))
    return {path.name: pd.read_csv(path, dtype=str) for path in paths}


def repair_files() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "File": _link(Path("data/corrections", name), "corrections"),
            "Repairs": len(rows),
            "A reason, for example": rows["reason"].mode()[0],
        }
        for name, rows in repairs().items()
    )


def folder_credits() -> pd.DataFrame:
    """The files that the project ships, in each year's folder."""
    rows = []
    for credits in sorted(DATA.glob("[0-9]*/credits.csv")):
        year = credits.parent.name
        for row in pd.read_csv(credits, keep_default_na=False).itertuples():
            name = Path(row.file).stem.replace("_", " ").capitalize()
            file: object = f"{name}, {year}"
            if (credits.parent / row.file).is_file():
                file = _link(Path("data", year, row.file), f"inputs-{year}", f"{name}, {year}")
            place = f"{row.repo}/tree/{row.commit}" if row.commit else row.repo
            source = _repository(row.repo, [f"{GITHUB}/{place}"]) if row.repo else None
            rows.append([file, row.publisher, source, row.licence])
    return pd.DataFrame(rows, columns=SOURCE_COLUMNS)


def pinned() -> pd.DataFrame:
    """A row for each data set, with a link to each of its pins."""
    sources = pd.DataFrame(vars(s) | {"address": _address(s)} for s in catalogue().values())
    data_sets = sources.groupby(["name", "publisher", "repo", "licence"])["address"]
    rows = [
        [name, publisher, _repository(repo, list(addresses)), licence]
        for (name, publisher, repo, licence), addresses in data_sets
    ]
    return pd.DataFrame(rows, columns=SOURCE_COLUMNS)


def _address(source: Source) -> str:
    """The pinned file, or the folder that holds a family of them."""
    kind = "blob" if len(source.files) == 1 else "tree"
    path = quote(posixpath.commonpath(list(source.files)))
    return f"{GITHUB}/{source.repo}/{kind}/{source.commit}/{path}"


def _repository(name: str, addresses: list[str]) -> tables.Markup:
    """Its name links to the first address, and a number to each other."""
    labels = [tables.escape(name), *range(2, len(addresses) + 1)]
    links = (f"[{label}]({address})" for label, address in zip(labels, addresses, strict=True))
    return tables.Markup(", ".join(links))
