"""Rival forecasts, each scored on the same races and day as ours."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import election_day
from ballotbook.scorecard.card import by_office, called, compare_races
from ballotbook.scorecard.folders import Folder, election_year
from ballotbook.stats.scores import losses
from ballotbook.uploads.places import nearest_races, offices, race_ids, state_codes
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.results import UNKNOWN_RACE, once_each
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import dates, decimals

LAYOUTS = ["race_id dem_win_prob", "state dem_win_prob"]
ALIASES = {"race": "race_id", "forecaster": "peer", "date": "as_of", "state_po": "state"}
FIGURES = ["dem_win_prob", "dem_share", "share_lo80", "share_hi80"]
NO_WINNER = "a one-party seat, or a race with no winner"
MOST_DAYS_APART = 3
MOST_PEERS = 100
# In two-party share: how far version 1's average race typically missed on the eve, 2010 to 2024.
NATIONAL_MISS = 0.015
REPLAYS = 2000
COLUMNS = [
    "peer", "office", "races", "brier", "our_brier", "gap", "gap_lo80", "gap_hi80", "as_of",
    "our_as_of", "days_apart", "log_loss", "our_log_loss", "share_mae", "our_share_mae",
    "coverage80", "our_coverage80",
]  # fmt: skip


def league_table(
    path: Path, folders: Sequence[Folder], results: pd.DataFrame
) -> tuple[pd.DataFrame, UserTable, list[str]]:
    """A row for each rival and office; the file; and why any rival has no row."""
    table, races = read_table(path, LAYOUTS, ALIASES), folders[-1].races()
    peers = table.text("peer").replace("", path.stem)
    crowd = pd.Series(peers.factorize()[0] >= MOST_PEERS, peers.index)
    table.leave_out(crowd, f"a file may hold {MOST_PEERS} rivals")
    rivals = _on_our_days(table, _rivals(table, peers, races), folders, election_year(races))
    ours = pd.concat(
        compare_races(folder.races(), results)[0].assign(folder=number)
        for number, folder in enumerate(folders)
    )
    ours = ours.rename(columns={name: f"our_{name}" for name in FIGURES})
    pairs = rivals.merge(ours, on=["folder", "race_id"])
    unscored = ~rivals["race_id"].isin(pairs["race_id"])
    table.leave_out(unscored, NO_WINNER)
    rows = [
        {"peer": peer, "office": office, **_compare(same)}
        for peer, its in pairs.groupby("peer")
        for office, same in by_office(its).items()
        if len(called(same))
    ]
    causes = table.fates().set_index("row")["cause"].groupby(peers)
    scored = {row["peer"] for row in rows}
    skipped = [
        f"Skipped {peer[:60]!r}: {why.mode()[0] or NO_WINNER}."
        for peer, why in causes
        if peer not in scored
    ]
    return pd.DataFrame(rows, columns=COLUMNS), table, skipped[:MOST_PEERS]


def _rivals(table: UserTable, peers: pd.Series, races: pd.DataFrame) -> pd.DataFrame:
    typed = table.text("race_id")
    ids = race_ids(typed, races["race_id"])
    if table.has("state"):
        ids = ids.mask(typed == "", _by_state(table, races, typed == ""))
        typed = table.text("race_id", "state")
    hints = nearest_races(typed[ids.isna()], races["race_id"])
    table.leave_out(ids.isna(), UNKNOWN_RACE, typed.str[:60].map(repr) + hints)
    given = table.text("as_of")
    rows = pd.DataFrame({name: _fractions(table, name, peers) for name in FIGURES}).assign(
        peer=peers, race_id=ids, as_of=dates(table, {"as_of": given}, election_year(races))["as_of"]
    )
    table.leave_out(rows["dem_win_prob"].isna(), "no dem_win_prob")
    undated = (given == "") & (given != "").groupby(peers).transform("any")
    table.leave_out(undated, "no as_of, though the rival's other rows have one")
    rows = rows.loc[table.sound().cells.index]
    rows["key"] = rows.groupby(["peer", "race_id", "as_of"], dropna=False).ngroup()
    return once_each(table, rows, "key", "race_id")


def _by_state(table: UserTable, races: pd.DataFrame, has_no_id: pd.Series) -> pd.Series:
    """The one race that fits a row's `state`, and its `office` and `district` if it gives them."""
    place = table.text("state").str.extract(r"(?i)^(.*?)(?:[\W_]*(?:cd|district)?[\W_]*(\d+))?$")
    seat = place[1].fillna(table.text("district").str.extract(r"(\d+)")[0])
    given = pd.DataFrame({"state": state_codes(place[0]), "seat": seat.astype(float).fillna(0)})
    given = given.assign(row=given.index, wanted=offices(table.text("office")))
    given["any_office"] = table.text("office") == ""
    pairs = given[has_no_id].merge(races[["race_id", "office", "state"]], on="state")
    our_seat = pairs["race_id"].str.extract(r"-(\d\d)$")[0].astype(float).fillna(0)
    is_only_seat = ~pairs.duplicated(["row", "office"], keep=False) & (pairs["seat"] == 0)
    pairs = pairs[
        ((pairs["seat"] == our_seat) | is_only_seat)
        & (pairs["any_office"] | (pairs["wanted"] == pairs["office"]))
    ]
    fitting = pairs.groupby("row")["race_id"]
    choices = (" (" + fitting.agg(", ".join) + ")").reindex(given.index)
    is_ambiguous = fitting.size().reindex(given.index) > 1
    cause = "has several races in the forecast: add an office column, or give a race_id"
    table.refuse(is_ambiguous, "state", cause, choices)
    return fitting.first().reindex(given.index).mask(is_ambiguous)


def _fractions(table: UserTable, column: str, peers: pd.Series) -> pd.Series:
    """A rival's bare numbers are in per cent if most of them are plainly so."""
    numbers, marked = decimals(table, column), table.text(column).str.endswith("%")
    bare = numbers.mask(marked)
    large, small = (
        rows.groupby(peers).transform("sum") for rows in (bare > 1, (bare > 0) & (bare < 1))
    )
    numbers = numbers.mask(marked | (large > small), numbers / 100)
    wrong = (numbers < 0) | (numbers > 1)
    table.refuse(wrong, column, "is not from 0 to 1: write 0.52 or 52% in every row")
    return numbers


def _on_our_days(
    table: UserTable, rivals: pd.DataFrame, folders: Sequence[Folder], year: int
) -> pd.DataFrame:
    """Each row is given our nearest `folder`, or our latest if either side has no date.

    Of a rival's several days in one race, the nearest to our latest forecast is kept.
    """
    days = pd.Series([folder.day for folder in folders], dtype="datetime64[ns]")
    apart = pd.DataFrame({n: (rivals["as_of"] - day).dt.days.abs() for n, day in days.items()})
    nearest = apart.fillna(0).iloc[:, ::-1].idxmin(axis="columns").astype(int)
    rivals = rivals.assign(
        folder=nearest, our_as_of=days[nearest].to_numpy(), days_apart=apart.min(axis="columns")
    )
    typed = rivals["as_of"].dt.strftime("%Y-%m-%d")
    late = rivals["as_of"] > pd.Timestamp(election_day(year))
    table.leave_out(late, "it is dated after the election", typed)
    far, listed = rivals["days_apart"] > MOST_DAYS_APART, ", ".join(days.dropna().astype(str))
    table.leave_out(far, f"over {MOST_DAYS_APART} days from any forecast of ours ({listed})", typed)
    rivals = rivals[~late & ~far].sort_values(
        ["folder", "days_apart", "as_of"], ascending=[False, True, False]
    )
    spare = rivals.duplicated(["peer", "race_id"])
    table.leave_out(spare, "another of the rival's days is used", typed)
    return rivals[~spare]


def _compare(pairs: pd.DataFrame) -> dict[str, object]:
    """Each score is taken only where both sides have it."""
    theirs = losses(pairs)
    ours = losses(pairs.assign(**{name: pairs[f"our_{name}"] for name in FIGURES}))
    both = theirs.notna() & ours.notna()
    low, high = gap_interval(called(pairs))
    furthest = pairs.sort_values("days_apart", ascending=False).iloc[0]
    return {
        "races": len(called(pairs)),
        **theirs[both].mean(),
        **ours[both].mean().add_prefix("our_"),
        "gap": (ours["brier"] - theirs["brier"]).mean(),
        "gap_lo80": low,
        "gap_hi80": high,
        **furthest[["as_of", "our_as_of", "days_apart"]],
    }


def gap_interval(pairs: pd.DataFrame, national_miss: float = NATIONAL_MISS) -> np.ndarray:
    """An 80% interval for our Brier score less the rival's.

    Races miss together, and a wave rewards whoever leaned its way. So each replay moves every
    result by one national miss, decides the winners again, and resamples whole states.
    """
    rng = np.random.default_rng(SEED)
    share, won = pairs["actual_share"].to_numpy(), pairs["dem_won"].to_numpy()
    moved = share + rng.normal(0, national_miss, (REPLAYS, 1))
    # A race with no share keeps its winner.
    won = np.where((moved - 0.5) * (share - 0.5) < 0, moved > 0.5, won)
    ours, theirs = pairs["our_dem_win_prob"].to_numpy(), pairs["dem_win_prob"].to_numpy()
    state, states = pairs["state"].factorize()
    picks = rng.multinomial(len(states), np.full(len(states), 1 / len(states)), REPLAYS)
    gaps = np.average((ours - won) ** 2 - (theirs - won) ** 2, axis=1, weights=picks[:, state])
    return np.quantile(gaps, [0.1, 0.9])
