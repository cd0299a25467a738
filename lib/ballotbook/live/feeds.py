"""The feeds of polls in cycle.toml. Each is a whole list, and replaces its saved copy."""

import re
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import requests
from urllib3.exceptions import HTTPError

from ballotbook.calendar import election_eve
from ballotbook.errors import BallotBookError
from ballotbook.fingerprint import digest
from ballotbook.intake.layout import PollList
from ballotbook.intake.nominees import STRANGERS
from ballotbook.intake.readers.table import (
    COLUMNS,
    leave_out_flagged,
    open_polls,
    poll_years,
    read_answers,
)
from ballotbook.intake.road import intake
from ballotbook.output import as_text
from ballotbook.reads import data_file, data_files
from ballotbook.settings import cycle_setting
from ballotbook.uploads.reading import MAX_MEGABYTES
from ballotbook.uploads.table import UserTable

SECONDS = 30
# A feed may lose this part of its rows or polls, or a few, to withdrawals without a question.
USUAL_LOSS, FEW = 0.2, 3
# Without any of these, a list by answer could still be read, but wrongly.
NEEDED = ("state", "party", "office_type")
NAMES = [
    "pollster",
    "display_name",
    "pollster_rating_name",
    "poll_source",
    "candidate_name",
    "answer",
]
DAYS = ["start_date", "end_date", "listed_date", "election_date"]
LENGTHS = ".feeds.csv"
REMEDY = "If that is right, pass --accept-shorter."


@dataclass(frozen=True)
class Feed:
    address: str
    file: str  # in the folder's polls/
    rows: int  # of every cycle
    polls: pd.DataFrame  # the rows of this cycle, as text
    counts: pd.Series  # of the polls that would be used, by race


def read_feeds(cycle: int, races: pd.DataFrame, accept_shorter: bool = False) -> list[Feed]:
    """All of them, or an error that names each that failed. `races` are from `pollable`."""
    feeds, faults = [], []
    for address in dict.fromkeys(cycle_setting(cycle, "feeds", [])):
        try:
            feed = _read(address, cycle, races)
            if not accept_shorter:
                _check_against_saved(feed, cycle, races)
            feeds.append(feed)
        except (BallotBookError, OSError) as error:
            faults.append(f"The feed {address} failed: {error}")
    files = pd.Series([feed.file for feed in feeds])
    faults += [f"Two feeds would both be saved as {file}." for file in files[files.duplicated()]]
    listed = {_file_name(address) for address in cycle_setting(cycle, "feeds", [])}
    faults += [
        f"data/{name} is from a feed that is no longer listed: delete it, or rename it to keep it."
        for name in data_files(f"{cycle}/polls/feed-*")
        if Path(name).name not in listed
    ]
    if faults:
        raise BallotBookError("\n".join([*faults, "Nothing was changed."]))
    return feeds


def feed_files(cycle: int, feeds: list[Feed]) -> dict[Path, str]:
    """What to save in the folder's polls/."""
    texts = {}
    for feed in feeds:
        names = {name: as_text(feed.polls[name]) for name in NAMES if name in feed.polls}
        texts[feed.file] = feed.polls.assign(**names).to_csv(index=False, lineterminator="\n")
    if feeds:
        texts[LENGTHS] = "file,rows\n" + "".join(f"{feed.file},{feed.rows}\n" for feed in feeds)
    return {data_file(f"{cycle}/polls/{name}"): text for name, text in texts.items()}


def _read(address: str, cycle: int, races: pd.DataFrame) -> Feed:
    with tempfile.TemporaryDirectory() as folder:
        is_remote = urlsplit(address).scheme in ("http", "https")
        path = Path(folder) / "feed" if is_remote else data_file(str(cycle)) / address
        if is_remote:
            _download(address, path)
        try:
            table = open_polls(path)
            polls, answers = _of_cycle(table, cycle, races)
        except BallotBookError as error:
            raise BallotBookError(str(error).replace(str(path), "it")) from error
    return Feed(address, _file_name(address), len(table.cells), polls, _counts(answers, races))


def _file_name(address: str) -> str:
    """A prefix keeps a feed from taking the name of a list that somebody put there."""
    parts = urlsplit(address)
    words = re.findall(r"[a-z0-9]+", parts.path.lower().removesuffix(".csv"))[-2:]
    if parts.query:
        words.append(digest(parts.query)[:6])
    return "-".join(["feed", *words]) + ".csv"


def _counts(answers: pd.DataFrame, races: pd.DataFrame) -> pd.Series:
    eve = election_eve(races["cycle"].iloc[0])
    return intake([PollList("feed", answers, 0)], races, eve).polls["race_id"].value_counts()


def _download(address: str, path: Path) -> None:
    deadline = time.monotonic() + SECONDS
    try:
        with (
            requests.get(address, stream=True, timeout=SECONDS) as response,
            path.open("wb") as file,
        ):
            response.raise_for_status()
            # Whatever has arrived, so that a trickle cannot outlast the deadline.
            while chunk := response.raw.read1(2**16, decode_content=True):
                file.write(chunk)
                if time.monotonic() > deadline:
                    raise requests.Timeout
                if file.tell() > MAX_MEGABYTES * 1e6:
                    raise BallotBookError(f"it is over the limit of {MAX_MEGABYTES} MB.")
    except requests.HTTPError as error:
        raise BallotBookError(f"the server answered {error.response.status_code}.") from error
    except (requests.RequestException, HTTPError) as error:
        cause = f"it could not be reached, was cut short, or took over {SECONDS} seconds."
        raise BallotBookError(cause) from error


def _of_cycle(
    table: UserTable, cycle: int, races: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of the cycle's general elections, as text and as answers."""
    lacking = [name for name in NEEDED if not table.has(name) and not table.has("rep_pct")]
    if lacking and not table.has("poll_source"):
        raise BallotBookError(f"its layout has changed: it has no column {lacking[0]}.")
    leave_out_flagged(table)
    general = table.sound()
    ours = general.cells[poll_years(general).fillna(cycle).between(cycle - 1, cycle)]
    answers = read_answers(table, races).loc[lambda rows: rows["row"].isin(ours.index)]
    rows = answers.drop_duplicates("row").set_index("row")
    unread = rows.loc[~rows["cause"].isin(["", STRANGERS]), "cause"]
    if len(unread) > USUAL_LOSS * len(ours):
        raise BallotBookError(
            f"{len(unread):,} of its rows cannot be read, such as row {unread.index[0]}: "
            f"{unread.iloc[0]}."
        )
    kept = ours[[name for name in ours if name in COLUMNS or table.has("poll_source")]].astype(str)
    # It may take the whole list to tell the days from the months, so they are saved beyond doubt.
    for name in DAYS:
        if rows[name].notna().any():
            kept[name] = rows[name].dt.strftime("%Y-%m-%d").fillna(kept.get(name, ""))
    return kept, answers


def _check_against_saved(feed: Feed, cycle: int, races: pd.DataFrame) -> None:
    path, lengths = (data_file(f"{cycle}/polls/{name}") for name in (feed.file, LENGTHS))
    if not path.exists():
        return
    saved = open_polls(path, may_be_empty=True)
    for name in saved.cells:
        if name not in feed.polls and (saved.text(name) != "").any():
            raise BallotBookError(f"it has lost the column {name}. {REMEDY}")
    rows = pd.read_csv(lengths, index_col="file")["rows"] if lengths.exists() else pd.Series()
    if _is_far_fewer(was := rows.get(feed.file, 0), lost=was - feed.rows):
        raise BallotBookError(f"it has {feed.rows:,} rows where it had {was:,}. {REMEDY}")
    # A change in what a column holds loses polls, or moves them to another race, but no rows.
    before = _counts(read_answers(saved, races), races)
    lost = int(before.sub(feed.counts, fill_value=0).clip(lower=0).sum())
    if _is_far_fewer(before.sum(), lost):
        raise BallotBookError(f"{lost:,} of its {before.sum():,} polls would be lost. {REMEDY}")


def _is_far_fewer(was: int, lost: int) -> bool:
    return lost > max(USUAL_LOSS * was, FEW)
