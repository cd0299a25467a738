"""The keys of a cycle's cycle.toml, each read as people type it."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Any

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.reads import setting
from ballotbook.uploads.places import state_codes

OFFICES = ("senate", "governor", "house", "president")
NOMINEE_KEYS = ("dem_candidate", "rep_candidate", "dem_home", "rep_home")


def cycle_setting(cycle: int, key: str, default: Any = None) -> Any:
    value = setting(f"{cycle}/cycle.toml", key)
    if value is None and default is None:
        raise BallotBookError(f"data/{cycle}/cycle.toml has no `{key}`.")
    try:
        return default if value is None else KEYS[key](value)
    except ValueError as error:
        raise BallotBookError(f"In data/{cycle}/cycle.toml, `{key}`: {error}.") from error


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{value!r} should be text in quotation marks")
    return value.strip()


def _choice(value: object, choices: Iterable[str]) -> str:
    spellings = {choice.lower(): choice for choice in choices}
    if _text(value).lower() not in spellings:
        raise ValueError(f"{value!r} is not one of {', '.join(spellings.values())}")
    return spellings[_text(value).lower()]


def _day(value: object) -> date:
    try:
        return datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise ValueError(f"{value!r} is not a day like 2027-01-31") from None


def _state(value: object) -> str:
    code = state_codes(pd.Series([_text(value)])).item()
    if pd.isna(code):
        raise ValueError(f"{value!r} is not a state")
    return code


def _list_of(read: Callable[[Any], Any]) -> Callable[[Any], list]:
    return lambda values: list(map(read, values if isinstance(values, list) else [values]))


def _section(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ValueError("it should be a heading in brackets, with a line for each entry")
    return {key: _text(entry) for key, entry in value.items()}


def _house_rules(value: object) -> dict[str, str]:
    return {_state(state): rule.lower() for state, rule in _section(value).items()}


def _nominees(value: object) -> dict[str, str]:
    given = {_choice(key, NOMINEE_KEYS): text for key, text in _section(value).items() if text}
    return {key: _state(text) if key.endswith("home") else text for key, text in given.items()}


KEYS: dict[str, Callable[[Any], Any]] = {
    "offices": _list_of(lambda office: _choice(office, OFFICES)),
    "president_party": lambda party: _choice(party, "DR"),
    "first_day": _day,
    "as_of": _day,
    "compiled": _day,
    "last_special_election": _day,
    "release_days": _list_of(_day),
    "redrawn": _list_of(_state),
    "feeds": _list_of(_text),
    "house_rules": _house_rules,
    "nominees": _nominees,
}
