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

from ballotbook.errors import BallotBookError
from ballotbook.intake.readers.table import COLUMNS, open_polls, read_answers
from ballotbook.output import as_text, replace_text
from ballotbook.reads import data_file
from ballotbook.settings import cycle_setting
from ballotbook.uploads.reading import MAX_MEGABYTES
from ballotbook.uploads.table import UserTable

SECONDS = 30
# A feed may lose this part of its rows, or a few, to withdrawn polls without a question.
USUAL_LOSS, FEW_ROWS = 0.2, 10
# Without any of these, a list by answer could still be read, but wrongly.
NEEDED = ("state", "party", "office_type")
NAMES = ["pollster", "display_name", "pollster_rating_name", "candidate_name", "answer"]
LENGTHS = ".feeds.csv"
# The causes that blame a cell, as against those that say a row is of a primary or a subgroup.
UNREADABLE = r"(?!it is of|it has a drop|both of|its candidates|a three-way)."
REMEDY = "If that is right, pass --accept-shorter."


@dataclass(frozen=True)
class Feed:
    address: str
    file: str  # in the folder's polls/
    rows: int  # of every cycle
    polls: pd.DataFrame  # the rows of this cycle, as text


def read_feeds(cycle: int, races: pd.DataFrame, accept_shorter: bool = False) -> list[Feed]:
    """All of them, or an error that names each that failed. `races` are from `pollable`."""
    feeds, faults = [], []
    for address in dict.fromkeys(cycle_setting(cycle, "feeds", [])):
        try:
            feed = _read(address, cycle, races)
            _check_against_saved(feed, cycle, accept_shorter)
            feeds.append(feed)
        except (BallotBookError, OSError) as error:
            faults.append(f"The feed {address} failed: {error}")
    files = pd.Series([feed.file for feed in feeds])
    faults += [f"Two feeds would both be saved as {file}." for file in files[files.duplicated()]]
    if faults:
        raise BallotBookError("\n".join([*faults, "Nothing was changed."]))
    return feeds


def save_feeds(cycle: int, feeds: list[Feed]) -> None:
    for feed in feeds:
        names = {name: as_text(feed.polls[name]) for name in NAMES if name in feed.polls}
        text = feed.polls.assign(**names).to_csv(index=False, lineterminator="\n")
        replace_text(data_file(f"{cycle}/polls/{feed.file}"), text)
    if feeds:
        lengths = "".join(f"{feed.file},{feed.rows}\n" for feed in feeds)
        replace_text(data_file(f"{cycle}/polls/{LENGTHS}"), f"file,rows\n{lengths}")


def _read(address: str, cycle: int, races: pd.DataFrame) -> Feed:
    with tempfile.TemporaryDirectory() as folder:
        is_remote = urlsplit(address).scheme in ("http", "https")
        path = Path(folder) / "feed" if is_remote else data_file(str(cycle)) / address
        if is_remote:
            _download(address, path)
        try:
            table = open_polls(path)
            polls = _of_cycle(table, cycle, races)
        except BallotBookError as error:
            raise BallotBookError(str(error).replace(str(path), "it")) from error
    # A prefix keeps a feed from taking the name of a list that somebody put there.
    words = re.findall(r"[a-z0-9]+", str(Path(urlsplit(address).path).with_suffix("")).lower())
    return Feed(address, "-".join(["feed", *words[-2:]]) + ".csv", len(table.cells), polls)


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


def _of_cycle(table: UserTable, cycle: int, races: pd.DataFrame) -> pd.DataFrame:
    lacking = [name for name in NEEDED if not table.has(name) and not table.has("rep_pct")]
    if lacking and not table.has("poll_source"):
        raise BallotBookError(f"its layout has changed: it has no column {lacking[0]}.")
    other_year = ~table.text("cycle").str.contains(f"{cycle}|{cycle - 1}|^$")
    table.leave_out(other_year, "it is of another cycle")
    ours = table.cells[~other_year]
    answers = read_answers(table, races)
    unread = answers[answers["cause"].str.match(UNREADABLE)].drop_duplicates("row")
    if len(unread) > USUAL_LOSS * len(ours):
        first = unread.iloc[0]
        raise BallotBookError(
            f"{len(unread):,} of its rows cannot be read, such as row {first['row']}: "
            f"{first['cause']}."
        )
    return ours[[name for name in ours if name in COLUMNS or table.has("poll_source")]]


def _check_against_saved(feed: Feed, cycle: int, accept_shorter: bool) -> None:
    path, lengths = (data_file(f"{cycle}/polls/{name}") for name in (feed.file, LENGTHS))
    if not path.exists():
        return
    saved = open_polls(path, may_be_empty=True).cells
    in_use = [name for name in saved if name not in feed.polls and (saved[name] != "").any()]
    if in_use and not accept_shorter:
        raise BallotBookError(
            f"its layout has changed: it has lost the column {in_use[0]}. {REMEDY}"
        )
    rows = pd.read_csv(lengths, index_col="file")["rows"] if lengths.exists() else pd.Series()
    for was, now in ((rows.get(feed.file, 0), feed.rows), (len(saved), len(feed.polls))):
        if was - now > max(USUAL_LOSS * was, FEW_ROWS) and not accept_shorter:
            raise BallotBookError(f"it has {now:,} rows where it had {was:,}. {REMEDY}")
