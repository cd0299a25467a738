"""What each update changed, and why."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from ballotbook.book import show
from ballotbook.calendar import cycle_of
from ballotbook.display import score_charts, standing, tables, words
from ballotbook.live.record import Record, odds_of, records
from ballotbook.races.result import Forecast

FIRST = "There is no earlier update to compare with."
MOST_RACES = 8


@dataclass(frozen=True)
class Update:
    record: Record
    earlier: Record | None  # the one that its parts start from

    @property
    def chances(self) -> pd.Series:
        """The Democrats', for the presidency and each chamber."""
        return self.record.odds["dem_win_prob"].filter(standing.GOALS)

    @property
    def since(self) -> str:
        assert self.earlier
        day = words.day(self.earlier.as_of, self.earlier.as_of.year != self.record.as_of.year)
        return f"the replay of {day}" if self.earlier.is_replay else day

    @property
    def chief_cause(self) -> str:
        """Of the change in `chances`, if anything moved them by a point."""
        sizes = self.record.parts.loc[self.chances.index].abs()
        return sizes.sum().idxmax() if (sizes >= words.SMALLEST_MOVE).any(axis=None) else ""

    @property
    def brief(self) -> str:
        if not self.earlier:
            return FIRST
        moved = standing.movement(self.earlier.odds["dem_win_prob"], self.chances)
        cause = f" The largest cause was “{self.chief_cause}”." if self.chief_cause else ""
        return f"Since {self.since}, {moved}.{cause}"


def latest(as_of: date, most: int) -> list[Update]:
    """Newest first."""
    cycle = cycle_of(as_of)
    read = {record.as_of: record for record in records(cycle, as_of, most + 1)}
    found = []
    for record in list(read.values())[::-1][:most]:
        since = record.since
        # A replay may have been added between the two.
        if since and since not in read:
            read |= {earlier.as_of: earlier for earlier in records(cycle, since, 1)}
        found.append(Update(record, read.get(since) if since else None))
    return found


def summary(forecast: Forecast) -> str:
    """The last update in a few sentences of plain text, and how far it is the whole story."""
    update = next(iter(latest(forecast.as_of, 1)), None)
    if not update or not update.earlier:
        return FIRST
    record, sentences = update.record, [update.brief]
    if record.is_replay:
        sentences.append(f"That update is a replay, worked out on {words.day(record.written)}.")
    gaps = odds_of(forecast)["dem_win_prob"][update.chances.index] - update.chances
    if record.as_of < forecast.as_of or gaps.abs().max() >= words.SMALLEST_MOVE:
        sentences.append(
            f"This leaves out any change after the update of {words.day(record.as_of)}."
        )
    return " ".join(sentences)


def causes(update: Update) -> pd.DataFrame:
    """By cause and office, to a tenth of a point. Rounding the running total keeps the sum true."""
    parts = update.record.parts.loc[update.chances.index].T
    totals = parts.cumsum().round(3)
    return totals.diff().fillna(totals)


def movers(update: Update) -> pd.DataFrame:
    """The races still in doubt whose odds moved most: `before`, `after` and the chief `cause`."""
    assert update.earlier
    races = update.record.odds.query("kind == 'race' and share_lo80.notna()")
    table = pd.DataFrame(
        {"before": update.earlier.odds["dem_win_prob"], "after": races["dem_win_prob"]}
    ).dropna()
    sizes = (table["after"] - table["before"]).abs()
    moved = sizes[sizes >= 2 * words.SMALLEST_MOVE].nlargest(MOST_RACES).index
    parts = update.record.parts.loc[moved].abs()
    return table.loc[moved].assign(cause=[row.idxmax() for _, row in parts.iterrows()])


def show_changes(forecast: Forecast) -> None:
    show.markdown(tables.escape(summary(forecast)))
    for update in latest(forecast.as_of, 1):
        if update.earlier and not update.record.parts.empty:
            _show_causes(update)
            _show_movers(update)


def _show_causes(update: Update) -> None:
    parts = causes(update).rename(columns=words.OFFICE_NAMES)
    show.table(
        pd.concat([parts, parts.sum().to_frame("In all").T]).reset_index(names="Cause"),
        f"What moved the Democrats’ odds since {update.since}, in wins in 100",
        dict.fromkeys(parts, score_charts.signed),
        "Each row is the forecast run again with one more cause, so the rows add up. Their sizes "
        "depend a little on their order.",
    )


def _show_movers(update: Update) -> None:
    races = movers(update)
    if races.empty:
        return
    table = {
        "Race": [tables.race_link(race) for race in races.index],
        "Was": races["before"].map(words.out_of_100),
        "Now": races["after"].map(words.out_of_100),
        "Largest cause": races["cause"],
    }
    show.table(
        pd.DataFrame(table),
        "The races that moved most",
        note="Wins in 100 for the Democrat, or for an independent who stands in.",
    )


def log(as_of: date, most: int) -> pd.DataFrame:
    """A row for each of the latest updates, as a reader wants it."""
    rows = [
        {
            "Day": words.day(update.record.as_of)
            + (" (replay)" if update.record.is_replay else ""),
            **update.chances.map(words.out_of_100).rename(words.OFFICE_NAMES),
            "Largest cause": update.chief_cause or None,
        }
        for update in latest(as_of, most)
    ]
    return pd.DataFrame(rows)
