"""Who voted when, and on which party's ballot."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pyarrow as pa

from ballotbook.calendar import election_day
from ballotbook.errors import BallotBookError
from ballotbook.uploads.dates import TIME
from ballotbook.voters.chunks import cells
from ballotbook.voters.columns import SAYS_PRIMARY, Columns, election_days
from ballotbook.voters.elections import meant_day
from ballotbook.voters.layout import Layout
from ballotbook.voters.roll import PARTIES, party_number

BLANK = re.compile(r"|#?n/?a|nan|null|none|[-–—._?]+")
# In any layout, these words in a code, a method or a ballot's status say that it was no vote.
NO_VOTE = re.compile(
    r"(?i)(not|n['’]?t|never|non?)\W*(yet )?(vot|regist|eligib|count|return|record|history)"
    r"|ineligib|unregist|reject|spoil|under\W?(18|age)|too young|^(dnv|n/?[vre])$"
)
ZERO = re.compile(r"0+([.,]0*)?")
PRIMARY = re.compile(rf"^ppp$|{SAYS_PRIMARY}", re.IGNORECASE)
NOT_PRIMARY = re.compile("gen|special|munic|local|city|town|school|non.?partisan", re.IGNORECASE)
PRIMARY_MONTHS = range(2, 10)
MOST_ELECTIONS = 2_000
NOBODY, ANYBODY = -1, 0  # beside the parties' numbers

type When = date | str  # a column's day, or a row's, which is read once all have been seen
type Mark = tuple[When, int]
type Bits = np.ndarray


@dataclass
class Ballots:
    """Reads the history in each chunk, and keeps count of its codes so that the user can check."""

    layout: Layout
    marks: dict[Mark, Bits] = field(default_factory=dict)
    labels: dict[When, set[str]] = field(default_factory=lambda: defaultdict(set))
    rows_dated: Counter[str] = field(default_factory=Counter)
    counted: Counter[str] = field(default_factory=Counter)
    unknown: Counter[str] = field(default_factory=Counter)

    def read(self, chunk: pa.Table, columns: Columns) -> Iterator[tuple[Mark, np.ndarray]]:
        """Each election and party, with whether each row took that ballot."""
        for heading, day in columns.elections.items():
            self.labels[day].add(heading)
            codes = self._codes(chunk[heading])
            yield (day, ANYBODY), codes >= ANYBODY
            yield from _by_party(day, codes)
        for heading, day in columns.parties.items():
            yield from _by_party(day, _parties(chunk[heading]))
        if "election" in columns.roles:
            yield from self._rows({role: chunk[name] for role, name in columns.roles.items()})

    def _rows(self, long: dict[str, pa.ChunkedArray]) -> Iterator[tuple[Mark, np.ndarray]]:
        texts, dated = cells(long["election"])
        codes = self._codes(long["code"]) if "code" in long else np.full(len(dated), ANYBODY)
        for role in long.keys() & {"method", "status"}:
            codes[_holds(long[role], NO_VOTE)] = NOBODY
        if "ballot_party" in long:
            codes = np.where(codes == ANYBODY, _parties(long["ballot_party"]), codes)
        labels, label = cells(long["label"]) if "label" in long else ([""], np.zeros_like(dated))
        # A time of day would make every ballot an election of its own.
        days, which = np.unique([TIME.sub("", text.lower()) for text in texts], return_inverse=True)
        dated = which[dated]
        for number, text in enumerate(days.tolist()):
            rows = (dated == number) & (codes >= ANYBODY)
            if rows.any() and not BLANK.fullmatch(text):
                self.rows_dated[text] += int(rows.sum())
                self._limit(len(self.rows_dated))
                self.labels[text].add(labels[np.bincount(label[rows]).argmax()])
                yield (text, ANYBODY), rows
                yield from _by_party(text, codes * rows)

    def _codes(self, column: pa.ChunkedArray) -> np.ndarray:
        texts, held = cells(column)
        voted = {code.lower() for code in self.layout.voted}
        not_voted = {code.lower() for code in self.layout.not_voted}
        meanings = np.full(len(texts), NOBODY, np.int8)
        for number, times in enumerate(np.bincount(held).tolist()):
            code = texts[number].lower()
            is_blank = BLANK.fullmatch(code) or ZERO.fullmatch(code) or code in not_voted
            if times and (code in voted or not (is_blank or NO_VOTE.search(code))):
                is_vote = not voted or code in voted
                meanings[number] = party_number(code) if is_vote else NOBODY
                # Anything more than a code may have slipped in from a personal column.
                is_code = len(code) <= 2 or code in ("yes", "true", "dem", "rep", "1.0")
                tally = self.counted if is_vote else self.unknown
                tally[code.upper() if is_code else "longer text"] += times
        return meanings.take(held)

    def record(self, mark: Mark, voters: np.ndarray, size: int) -> None:
        """A voter counts once on a date, however many rows or columns record it."""
        bits = self.marks.setdefault(mark, np.zeros((size + 7) // 8, np.uint8))
        voters = voters[voters >= 0]
        if len(voters) < size / 50:
            np.bitwise_or.at(bits, voters >> 3, (128 >> (voters & 7)).astype(np.uint8))
        else:
            voted = np.zeros(size, bool)
            voted[voters] = True
            bits |= np.packbits(voted)

    def by_day(self, latest_year: int) -> tuple[dict[date, dict[int, Bits]], int]:
        """Each election's marks, and the number of rows whose date is unreadable or a filler."""
        days = election_days(self.rows_dated, latest_year)
        real = {text: day for text, day in days.items() if day and 1950 < day.year <= latest_year}
        undated = sum(rows for text, rows in self.rows_dated.items() if text not in real)
        if 2 * undated > self.rows_dated.total():
            raise BallotBookError("Most election dates cannot be read: write them as 2018-10-25.")
        for text in real:
            self.labels[real[text]] |= self.labels[text]
        marks: dict[date, dict[int, Bits]] = defaultdict(dict)
        recorded = {*real.values(), *(when for when, _ in self.marks)}
        while self.marks:
            (when, party), bits = self.marks.popitem()
            if (day := when if isinstance(when, date) else real.get(when)) and bits.any():
                day = day if meant_day(day) in recorded else meant_day(day)
                marks[day][party] = bits | marks[day].get(party, 0)
        self._limit(len(marks))
        return {day: marks[day] for day in sorted(marks) if ANYBODY in marks[day]}, undated

    def primaries(
        self, marks: dict[date, dict[int, Bits]], party: np.ndarray
    ) -> dict[date, dict[int, Bits]]:
        """The party primaries, each with its parties' ballots if the file can tell them apart."""
        marks = {day: bits for day, bits in marks.items() if day != election_day(day.year)}
        members = {number: np.packbits(party == number) for number in PARTIES}

        def share(bits: dict[int, Bits], voted: Bits) -> float:
            partisan = sum(np.bitwise_count(one & voted).sum() for one in bits.values())
            return float(partisan / np.bitwise_count(voted).sum())

        taken = {day: {p: bits[p] for p in PARTIES if p in bits} for day, bits in marks.items()}
        shares = {day: share(taken[day], bits[ANYBODY]) for day, bits in marks.items()}
        found = {}
        for day, bits in marks.items():
            voted, is_labelled = bits[ANYBODY], self._is_labelled(day, PRIMARY)
            if max(shares.values()) > 0.2:
                # A long history may give each voter's own party at every election.
                if shares[day] > (0.2 if is_labelled or not self.rows_dated else 0.85):
                    found[day] = {p: one & voted for p, one in taken[day].items()}
            elif (partisan := share(members, voted)) > 0.9 or is_labelled:
                is_closed = partisan > (0 if self.layout.closed_primaries else 0.9)
                found[day] = {p: one & voted for p, one in members.items() if is_closed}
        return found

    def unlabelled(self, days: Iterable[date]) -> list[date]:
        """Those that fall when primaries do, and that the file does not call anything else."""
        in_season = (day for day in days if day.month in PRIMARY_MONTHS)
        return [day for day in in_season if not self._is_labelled(day, NOT_PRIMARY)]

    def _is_labelled(self, day: date, words: re.Pattern[str]) -> bool:
        return any(map(words.search, self.labels[day]))

    @staticmethod
    def _limit(dates: int) -> None:
        if dates > MOST_ELECTIONS:
            raise BallotBookError(
                f"The history is over the limit of {MOST_ELECTIONS:,} election dates."
            )


def _by_party(when: When, codes: np.ndarray) -> Iterator[tuple[Mark, np.ndarray]]:
    if codes.max() > ANYBODY:
        yield from (((when, p), rows) for p in PARTIES if (rows := codes == p).any())


def _parties(column: pa.ChunkedArray) -> np.ndarray:
    texts, held = cells(column)
    return np.array([party_number(text) for text in texts], np.int8)[held]


def _holds(column: pa.ChunkedArray, pattern: re.Pattern[str]) -> np.ndarray:
    texts, held = cells(column)
    return np.array([bool(pattern.search(text)) for text in texts])[held]
