"""Tell whether two spellings name the same person."""

import re
import unicodedata

NOT_NAMES = {"jr", "sr", "ii", "iii", "iv"}


def name_words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z]{2,}", plain.replace("'", ""))
    return [word for word in words if word not in NOT_NAMES]


def surname(name: str) -> str:
    return next(reversed(name_words(name)), "")


def share_a_given_name(one: str, other: str) -> bool:
    """By the first three letters, so that Tom meets Tommy, and Chris meets Christopher."""
    first, second = ({word[:3] for word in name_words(name)[:-1]} for name in (one, other))
    return bool(first & second)
