"""People's names, compared as different lists spell them."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cache

NOT_NAMES = {"jr", "sr", "ii", "iii", "iv"}
# Surnames this alike, after the same given name, differ by a slip of one letter.
MISSPELT = 0.87


@cache
def name_words(name: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z]{2,}", plain.replace("'", ""))
    return tuple(word for word in words if word not in NOT_NAMES)


def surname(name: str) -> str:
    return next(reversed(name_words(name)), "")


def share_a_given_name(one: str, other: str) -> bool:
    """By the first three letters, so that Tom meets Tommy, and Chris meets Christopher."""
    first, second = ({word[:3] for word in name_words(name)[:-1]} for name in (one, other))
    return bool(first & second)


@cache
def name_likeness(one: str, other: str) -> int:
    """How many words two names share, or 0 unless one's surname is among them or is nearly the
    other's. `other` may be a list, with semicolons."""
    if ";" in other:
        return max(name_likeness(one, listed) for listed in other.split(";"))
    first, second = name_words(one), name_words(other)
    shared = set(first) & set(second)
    if not shared or {first[-1], second[-1]} & shared:
        return len(shared)
    return int(SequenceMatcher(None, first[-1], second[-1]).ratio() >= MISSPELT)


def same_person(one: str, other: str) -> bool:
    """Alike, and with no sign of being relations: their given names, if any, start alike."""
    initials = [{word[0] for word in name_words(name)[:-1]} for name in (one, other)]
    return name_likeness(one, other) > 0 and (
        not all(initials) or bool(set.intersection(*initials))
    )
