"""A forecast as it lies on disk: one day's folder or record, or a release of several."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ballotbook.calendar import cycle_of
from ballotbook.errors import BallotBookError
from ballotbook.history.folder.files import folder_electors
from ballotbook.history.folder.races import folder_races
from ballotbook.history.folder.results import with_outcomes
from ballotbook.manifest import MANIFEST, check_unaltered, read_manifest
from ballotbook.paths import RELEASES
from ballotbook.scorecard.card import FORECASTS, TURNOUT, turnout_places

BALLOT = ["rule", "dem_candidate", "rep_candidate", "third_candidate"]
RACES = [*FORECASTS, *BALLOT, "rep_win_prob", "electors"]
CHAMBERS = [
    "office", "dem_control_prob", "rep_control_prob", "dem_seats", "seats_lo80", "seats_hi80",
    "dem_seats_mean", "rep_seats_mean",
]  # fmt: skip
NUMBERS = {
    "cvap", *TURNOUT, "dem_win_prob", "rep_win_prob", "dem_share", "share_lo80", "share_hi80",
    "electors", *CHAMBERS[1:],
}  # fmt: skip
# Only the presidency has electors, and version 1 wrote it with none of the rest.
OPTIONAL = {"electors", "rep_win_prob", "rep_side", "rule", "third_candidate", "rep_seats_mean"}


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def day(self) -> pd.Timestamp:
        """NaT if nothing records it."""
        recorded = read_manifest(self.path / MANIFEST).get("as_of", self.path.name)
        return pd.to_datetime(str(recorded), format="%Y-%m-%d", errors="coerce")

    @property
    def release(self) -> str:
        return str(read_manifest(self.path.absolute().parent / MANIFEST).get("version", ""))

    def races(self) -> pd.DataFrame:
        races = self._read("races", RACES).fillna({"rep_side": "R", **dict.fromkeys(BALLOT, "")})
        chance = races["dem_win_prob"]
        # Only a seat that is certain has no share.
        is_sound = chance.between(0, 1) & races["dem_share"].between(0, 1)
        is_sound |= chance.isin([0, 1]) & races["dem_share"].isna()
        if not is_sound.all():
            raise BallotBookError(
                f"{self.path / 'races.csv'} gives {races['race_id'][~is_sound].iloc[0]} a chance "
                "or a share that is not a number from 0 to 1."
            )
        return races

    def states(self) -> pd.DataFrame:
        return self._read_if_there("states", ["state", "cvap", *TURNOUT])

    def places(self, needed: bool = False) -> pd.DataFrame:
        if not needed and not (self.path / "counties.csv").exists():
            return turnout_places(pd.DataFrame(), pd.DataFrame())
        return turnout_places(
            self._read("counties", ["fips", "state", "name", "cvap", *TURNOUT]), self.states()
        )

    def chambers(self) -> pd.DataFrame:
        return self._read_if_there("chambers", CHAMBERS)

    def _read_if_there(self, name: str, columns: list[str]) -> pd.DataFrame:
        if (self.path / f"{name}.csv").exists():
            return self._read(name, columns)
        return pd.DataFrame(columns=columns).astype(_types(columns))

    def _read(self, name: str, columns: list[str]) -> pd.DataFrame:
        path, types = self.path / f"{name}.csv", _types(columns)
        try:
            table = self._table(name, types)
            table = table.reindex(columns=[*OPTIONAL.union(table)])[columns].astype(types)
        except (FileNotFoundError, KeyError, ValueError) as error:
            raise BallotBookError(
                f"{path} is not as `ballotbook forecast` writes it ({error})."
            ) from error
        keys = table[columns[0]]
        if len(wrong := table.index[keys.isna() | keys.duplicated()]):
            raise BallotBookError(
                f"{path}, row {wrong[0] + 2}: its {keys.name} is blank or repeated."
            )
        return table

    def _table(self, name: str, types: dict[str, type]) -> pd.DataFrame:
        check_unaltered(self.path / f"{name}.csv")
        return pd.read_csv(self.path / f"{name}.csv", dtype=types).dropna(how="all")


class PublishedDay(Folder):
    """One file of the published record. Who ran comes from its cycle's folder, as of that day."""

    @property
    def day(self) -> pd.Timestamp:
        return pd.Timestamp(self._rows("about").at["as_of", "text"])

    def chambers(self) -> pd.DataFrame:
        return self._read("chambers", CHAMBERS)

    def _table(self, name: str, types: dict[str, type]) -> pd.DataFrame:
        if name == "chambers":
            rows = self._rows("chamber").reset_index(names="office")
            return rows.rename(columns=lambda column: column.replace("win", "control"))
        if name != "races":
            raise BallotBookError(f"{self.path} records no turnout, so ballots cannot be scored.")
        cycle, day = cycle_of(self.day), self.day.date()
        ballot = with_outcomes(folder_races(cycle, day), cycle, day)
        if (ballot["office"] == "president").any():
            ballot = ballot.merge(folder_electors(cycle), how="left")
        return ballot.join(self._rows("race"), on="race_id", how="inner")

    def _rows(self, kind: str) -> pd.DataFrame:
        try:
            return pd.read_csv(self.path, index_col="id").loc[lambda rows: rows["kind"] == kind]
        except (KeyError, ValueError) as error:
            raise BallotBookError(f"{self.path} is not a day of the published record.") from error


def _types(columns: list[str]) -> dict[str, type]:
    return {column: float if column in NUMBERS else str for column in columns}


def forecast_folders(folder: Path) -> list[Folder]:
    """The folder or published day itself or, for a release, each of its days, the latest last."""
    if (folder / "races.csv").exists():
        return [Folder(folder)]
    if folder.is_file():
        return [PublishedDay(folder)]
    # Installed from a wheel, the releases lie inside the package.
    if not folder.exists() and folder.parent.name in ("", "releases"):
        folder = RELEASES / folder.name if (RELEASES / folder.name).exists() else folder
    if not (found := sorted(folder.glob("????-??-??/races.csv"))):
        raise BallotBookError(
            f"{folder} holds no forecast. Give a release, or a folder that "
            "`ballotbook forecast --out DIR` wrote."
        )
    return [Folder(path.parent) for path in found]


def election_year(races: pd.DataFrame) -> int:
    """The last, since a cycle also holds the governors of the odd year before it."""
    return int(races["race_id"].str[:4].max())
