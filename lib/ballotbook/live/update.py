"""One day's update: read the feeds, forecast, and record what was said and why it changed."""

import io
import json
import re
from dataclasses import replace
from datetime import date, datetime
from importlib.metadata import version

import pandas as pd

from ballotbook.calendar import cycle_of
from ballotbook.election.run import ballot_on, forecast_artifacts, load_cycle, run, run_cycle
from ballotbook.fingerprint import digest, hash_code
from ballotbook.history.folder.checks import check_folder
from ballotbook.history.folder.races import every_race, folder_races
from ballotbook.history.view import View
from ballotbook.intake.nominees import pollable
from ballotbook.intake.road import slips
from ballotbook.live.changes import parts_of_change
from ballotbook.live.feeds import feed_files, read_feeds
from ballotbook.live.record import (
    Record,
    odds_of,
    published_days,
    read_record,
    record_path,
    write_record,
)
from ballotbook.output import replace_text, undone_on_error
from ballotbook.races.cycle import Cycle
from ballotbook.races.inputs import day_polls
from ballotbook.reads import data_file
from ballotbook.settings import cycle_setting
from ballotbook.store import Tables

# The tables behind the newest record, against which the next is explained.
LAST_INPUTS, INPUTS = "last-update.json", ("races", "polls", "ratings", "seats_not_up")


def take_feeds(day: date, accept_shorter: bool) -> list[str]:
    """Save the feeds' polls and move the folder on to the day, or else change nothing. Returns a
    line for each likely slip among the folder's polls."""
    cycle = cycle_of(day)
    check_folder(cycle)
    races = pollable(folder_races(cycle), cycle, every_race(cycle))
    feeds = read_feeds(cycle, races, accept_shorter)
    files = feed_files(cycle, feeds) | {data_file(f"{cycle}/cycle.toml"): _moved_on(cycle, day)}
    with undone_on_error(files):
        for path, text in files.items():
            replace_text(path, text)
        return slips(day_polls(ballot_on(View(day))["races"], day).fates)


def _moved_on(cycle: int, day: date) -> str:
    """cycle.toml. A replay of an earlier day leaves it, and today always sets its `as_of`."""
    text = data_file(f"{cycle}/cycle.toml").read_text(encoding="utf-8")
    for key in ("as_of", "compiled"):
        if cycle_setting(cycle, key) < day or (key == "as_of" and day == date.today()):
            text = re.sub(rf"(?m)^(\s*{key}\s*=\s*)[^\s#]+", rf"\g<1>{day}", text, count=1)
    return text


def model_name(cycle: int) -> str:
    """The version, and a hash that changes with the forecast's code or its fits."""
    fits = (repr(fit.stored_key()["files"]) for fit in forecast_artifacts(cycle))
    return f"{version('ballotbook')} ({digest(hash_code(run), *fits)[:8]})"


def publish(day: date) -> tuple[Record, bool]:
    """The day's record, and whether this wrote it. One that stands is added to only on the day
    on which it was written, and by the same model."""
    cycle, now = load_cycle(View(day)), datetime.now().astimezone()
    odds, days = odds_of(run_cycle(cycle)), published_days(cycle.year)
    if day == now.date():  # A day that was forecast ahead of its time is no start for today.
        days = [earlier for earlier in days if earlier <= day]
    record = Record(day, now, model_name(cycle.year), None, odds, odds[[]])
    if day in days:
        standing = read_record(record_path(day))
        is_open = (standing.written.date(), standing.model) == (now.date(), record.model)
        if not is_open or day < days[-1] or standing.odds.equals(odds):
            return standing, False
    if days and day >= days[-1]:
        record = _explained(record, read_record(record_path(days[-1])), cycle)
    write_record(record)
    if day >= max(days, default=day):
        _keep_inputs(cycle)
    return record, True


def _explained(record: Record, last: Record, cycle: Cycle) -> Record:
    said, odds = last.odds["dem_win_prob"], record.odds["dem_win_prob"]
    inputs = _last_inputs(last.as_of) or {name: getattr(cycle, name) for name in INPUTS}
    parts = parts_of_change(said, inputs, cycle, odds, last.model != record.model)
    if last.as_of < record.as_of:
        return replace(record, since=last.as_of, parts=parts)
    # A second update in one day carries on from the first.
    both = pd.concat([last.parts.reindex(odds.index, fill_value=0.0), parts], axis="columns")
    both = both.T.groupby(level=0, sort=False).sum().T
    return replace(record, since=last.since, parts=both if last.since else odds.to_frame()[[]])


def _keep_inputs(cycle: Cycle) -> None:
    tables = {
        name: getattr(cycle, name).to_json(orient="table", double_precision=15) for name in INPUTS
    }
    entries = {"as_of": f'"{cycle.as_of}"'} | tables
    text = ",\n".join(f'"{name}": {entry}' for name, entry in entries.items())
    replace_text(data_file(f"{cycle.year}/{LAST_INPUTS}"), "{\n" + text + "\n}\n")


def _last_inputs(day: date) -> Tables:
    """Empty unless those that are kept are that day's."""
    path = data_file(f"{cycle_of(day)}/{LAST_INPUTS}")
    tables = json.loads(path.read_bytes()) if path.exists() else {}
    if tables.pop("as_of", None) != str(day):
        return {}
    return {
        name: pd.read_json(io.StringIO(json.dumps(table)), orient="table", precise_float=True)
        for name, table in tables.items()
    }
