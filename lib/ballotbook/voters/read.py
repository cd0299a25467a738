"""Voter files to a roll, in memory: nothing about a voter is put on disk."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ballotbook.errors import BallotBookError
from ballotbook.voters.ballots import ANYBODY, Ballots
from ballotbook.voters.chunks import cells, chunks
from ballotbook.voters.columns import COLUMNS_NAMED, Columns, choose_columns
from ballotbook.voters.files import VoterFile, open_files
from ballotbook.voters.gaps import LEAST_PART
from ballotbook.voters.ids import Identities, county_keys, id_forms, id_keys, identify
from ballotbook.voters.layout import Layout
from ballotbook.voters.people import People, are_dead, are_removed, days, spread
from ballotbook.voters.places import locate
from ballotbook.voters.roll import EPOCH, YEAR, Roll, day_number, party_number

OLDEST, YOUNGEST = 115, 15
# Two-digit years may run this far past an election that is being replayed.
YEARS_AHEAD = 10
# A state's history beside one county's list has many strangers, but leaves few with no vote.
MOST_STRANGERS, MOST_SILENT, MOST_MISSHAPEN = 0.2, 0.4, 0.02
# Voters are in random order, so the first of them are a sample.
SAMPLED = 20_000
# A day of registration that more voters share is the day of an export, or of a new database.
MOST_ON_ONE_DAY = 0.2
# So many long-standing voters in a row, and such a share of them, cannot all have stayed at home.
SILENT_RUN, SILENT_SHARE = 50, 0.02
IDS_DIFFER = "check that the history is filled in, and that its ids are written as the list's are"


def read_roll(
    paths: Sequence[Path],
    by: str | None,
    election: date,
    layout: Layout | None = None,
    encoding: str | None = None,
    as_of: date | None = None,
) -> Roll:
    """Voters come out in the order of their ids' hashes, whatever that of the files and rows."""
    files, skipped = open_files(paths, layout, encoding)
    latest_year = election.year + YEARS_AHEAD
    season = election if election.month != 11 else None
    reader = Reader([(file, choose_columns(file, by, latest_year, season)) for file in files])
    ballots, counts = reader.ballots, reader.counts
    voters, by_county = reader.voters(election)
    pa.default_memory_pool().release_unused()
    marks, undated = ballots.by_day(latest_year)
    votes = {day: bits[ANYBODY] for day, bits in marks.items()}
    born, registered, age = (
        voters.pop(c).to_numpy(copy=True) for c in ("born", "registered", "age")
    )
    if not votes:
        raise BallotBookError(f"No voter on the list has a vote on record: {IDS_DIFFER}.")

    latest = _file_date(registered, votes)
    # Such as 1900-01-01 and 9999-12-31, which stand for a date that is not known.
    is_filler = (registered < day_number(date(1901, 1, 1))) | (registered > latest + 3 * YEAR)
    shares = pd.Series(registered[:SAMPLED]).value_counts() / len(registered[:SAMPLED])
    is_shared = (shares > MOST_ON_ONE_DAY) & (shares.index > day_number(min(votes)))
    registered[is_filler | np.isin(registered, shares.index[is_shared])] = np.nan
    settled = ~(registered > day_number(max(votes)) - 4 * YEAR)
    ever = np.unpackbits(reduce(np.bitwise_or, votes.values()), count=len(voters)).view(bool)
    _check_matches(counts, ever[settled])
    today = day_number(as_of) if as_of else latest
    born = np.where(np.isnan(born), today - (age + 0.5) * YEAR, born)
    born[(born < today - OLDEST * YEAR) | (born > today - YOUNGEST * YEAR)] = np.nan
    place, places, about_places = locate(voters, reader.roles, ballots.layout)
    if counts["rows"]:
        _check_whole(voters["id"], place, ever, settled)
    party = spread(voters["party"], list(map(party_number, voters["party"].cat.categories)), "int8")
    primaries = ballots.primaries(marks, party)
    # A file that shows who took which ballot has thereby shown which elections were primaries.
    unlabelled = [] if any(primaries.values()) else ballots.unlabelled(votes)
    counted = {
        "History rows left out for an unreadable date": undated,
        "Voters with no usable date of birth, taken to be adults": np.isnan(born).sum(),
        "Voters with no usable registration date, taken to be of long standing": (
            np.isnan(registered).sum()
        ),
    }
    notes = [
        f"Read {len(voters):,} voters in the {ballots.layout.name} layout.",
        *["Each county numbers its own voters, so ids are matched within it."] * by_county,
        *reader.notes(skipped, counted),
        *about_places,
    ]
    return Roll(
        voters["id"], born, registered, place, places, votes,
        EPOCH + timedelta(days=today), party, primaries, unlabelled, notes,
    )  # fmt: skip


class Reader:
    """Takes the lists and then the histories, and keeps count of what it leaves out."""

    def __init__(self, tables: list[tuple[VoterFile, Columns]]) -> None:
        self.lists = [table for table in tables if table[1].lists_voters]
        self.histories = [table for table in tables if not table[1].lists_voters]
        if not self.lists:
            raise BallotBookError("These files hold voting history only: add the list of voters.")
        self.undated = dict.fromkeys(name for _, columns in tables for name in columns.left_out)
        if not any(columns.elections or "election" in columns.roles for _, columns in tables):
            undated = ", ".join(list(self.undated)[:COLUMNS_NAMED])
            raise BallotBookError(
                "These files hold no voting history: add the history file, or columns headed with "
                "each election's date." + (f" These give no day: {undated}." if undated else "")
            )
        self.roles = {role: name for _, found in self.lists for role, name in found.roles.items()}
        self.ballots = Ballots(tables[0][0].layout)
        self.lost, self.counts = Counter[str](), Counter[str]()

    def voters(self, election: date) -> tuple[pd.DataFrame, bool]:
        """A row for each live voter, and whether ids are counties' own. Votes go to `ballots`."""
        # Any history beside the voters waits, as runs of bits, until their rows have owners.
        people, runs = People(), defaultdict(list)
        for file, columns in self.lists:
            for chunk in chunks(file, columns.headings, self.lost):
                for mark, voted in self.ballots.read(chunk, columns):
                    runs[mark].append((people.rows, np.packbits(voted)))
                people.add(chunk, columns.roles)
        rows = people.table()
        rows["born"] = days(rows["born"], election.year - YOUNGEST, "birth")
        rows["registered"] = days(rows["registered"], election.year + YEARS_AHEAD, "registration")
        ages = pd.to_numeric(rows["age"].cat.categories.str.replace(",", "."), errors="coerce")
        rows["age"] = spread(rows["age"], ages, "float32")
        removed = are_removed(rows.pop("status"), self.roles.get("status", ""), self.ballots.layout)
        removed |= are_dead(rows.pop("deceased"))
        birth = rows["born"].fillna(rows["age"]).to_numpy()
        registered = rows["registered"].to_numpy()
        identities, person = identify(
            np.concatenate(people.keys), rows["county"].array, birth, registered
        )
        people.keys.clear()
        kept = _latest(person, registered, removed, rows["district"])
        self.counts.update(removed=int(removed.sum()), repeats=int((~removed).sum()) - len(kept))
        voter = np.full(len(identities.keys) + 1, -1, np.int32)  # The last is for strangers.
        voter[person[kept]] = np.arange(len(kept))
        owner = voter[person]
        while runs:
            mark, bits = runs.popitem()
            owners = [owner[start + np.flatnonzero(np.unpackbits(run))] for start, run in bits]
            self.ballots.record(mark, np.concatenate(owners), len(kept))
        ids = pa.chunked_array(people.ids)
        if self.histories:
            self._read_histories(identities, voter, ids)
        rows = rows.take(kept).reset_index(drop=True)
        return rows.assign(id=ids.take(kept).to_pandas()), identities.by_county

    def _read_histories(
        self, identities: Identities, voter: np.ndarray, ids: pa.ChunkedArray
    ) -> None:
        size, forms = int(voter.max()) + 1, {form for part in ids.chunks for form in id_forms(part)}
        for file, columns in self.histories:
            if identities.by_county and "county" not in columns.roles:
                raise BallotBookError(
                    f"Each county numbers its own voters, so {file.source} needs a county column."
                )
            for chunk in chunks(file, columns.headings, self.lost):
                keys = id_keys(chunk[0])
                if identities.by_county:
                    counties, held = cells(chunk[columns.roles["county"]])
                    keys += county_keys(counties)[held]
                person = identities.find(keys)
                if len(strangers := chunk[0].filter(person < 0)):
                    share = np.mean([form not in forms for form in id_forms(strangers)])
                    self.counts["misshapen"] += int(share * len(strangers))
                self.counts.update(rows=len(chunk), strangers=len(strangers))
                owner = voter[person]
                for mark, rows in self.ballots.read(chunk, columns):
                    self.ballots.record(mark, owner[rows], size)

    def notes(self, skipped: list[str], counted: dict[str, int]) -> list[str]:
        repeats = 0 if "election" in self.roles else self.counts["repeats"]
        lost = self.lost and f"{self.lost.total():,}, in {_tally(self.lost)}"
        found = {
            "Files passed over, since they hold no voters": ", ".join(skipped),
            "Unreadable rows left out": lost,
            "Codes counted as votes": _tally(self.ballots.counted),
            "Unknown codes, not counted as votes": _tally(self.ballots.unknown),
            "Columns left out for want of an election's full date": ", ".join(self.undated),
        }
        counted = {
            "Rows left out as removed or denied": self.counts["removed"],
            "Rows that repeat a voter, who is counted once": repeats,
            "History rows of people who are not on the list": self.counts["strangers"],
        } | counted
        found |= {what: f"{count:,}" for what, count in counted.items() if count}
        return [f"{what}: {items}." for what, items in found.items() if items]


def _latest(
    person: np.ndarray, registered: np.ndarray, removed: np.ndarray, district: pd.Series
) -> np.ndarray:
    """The row of each person's latest live registration."""
    live = np.flatnonzero(~removed)
    if not len(live):
        raise BallotBookError("These files list no registered voters.")
    rows = np.full(person.max() + 1, -1, np.int32)
    rows[person[live]] = live
    again = live[(np.bincount(person[live]) > 1)[person[live]]]
    names = np.argsort(np.argsort(district.cat.categories))[district.cat.codes.to_numpy()[again]]
    again = again[np.lexsort([names, -np.nan_to_num(registered[again], nan=-np.inf)])]
    repeated, first = np.unique(person[again], return_index=True)
    rows[repeated] = again[first]
    return rows[rows >= 0]


def _check_matches(matches: Counter[str], has_voted: np.ndarray) -> None:
    if matches["misshapen"] > MOST_MISSHAPEN * matches["rows"] or (
        matches["strangers"] > MOST_STRANGERS * matches["rows"]
        and (~has_voted).sum() > MOST_SILENT * len(has_voted)
    ):
        raise BallotBookError(
            f"{matches['strangers']:,} of the history's {matches['rows']:,} rows match nobody on "
            f"the list: {IDS_DIFFER}."
        )


def _check_whole(ids: pd.Series, place: np.ndarray, ever: np.ndarray, settled: np.ndarray) -> None:
    """A history in order of id that was cut short thins every place, so no gap would show it."""
    some = pd.DataFrame({"id": ids[:SAMPLED], "place": place[:SAMPLED], "voted": ever[:SAMPLED]})
    some = some[settled[:SAMPLED] & (some.groupby("place")["voted"].transform("mean") > LEAST_PART)]
    for key in some["id"], some["id"].str.zfill(40):  # as text, and as numbers
        run = (key > key[some["voted"]].max()).sum() if some["voted"].any() else 0
        if run > max(SILENT_RUN, SILENT_SHARE * len(some)):
            raise BallotBookError(
                f"The last {run / len(some):.0%} of voters, in order of id, have no vote on "
                "record: the history seems cut short, or one of its files is missing."
            )


def _tally(counts: Counter[str]) -> str:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    more = ", and others" if len(ranked) > 10 else ""
    return ", ".join(f"{name} ({times:,})" for name, times in ranked[:10]) + more


def _file_date(registered: np.ndarray, votes: dict[date, np.ndarray]) -> int:
    """The last election, or the end of the run of registrations that follows it."""
    enough = 0.001 * len(registered)
    held = [day for day, bits in votes.items() if np.bitwise_count(bits).sum() > enough]
    last = day_number(max(held or votes))
    later = np.sort(np.r_[last, registered[registered > last]])
    # People register all the time, so dates beyond a long silence are mistyped or fillers.
    later = later[: np.argmax(np.diff(later, append=np.inf) > YEAR) + 1]
    usual = later[max(len(later) - 1 - int(0.005 * len(registered)), 0)]
    return int(later[later <= usual + 180].max())
