"""How alike two spellings of a candidate's name are."""

from difflib import SequenceMatcher
from functools import lru_cache

from ballotbook.history.names import name_likeness, name_words

# Shorter words are too often alike by chance.
SHORTEST_TO_MEND = 4
# One wrong letter in five.
LEAST_RATIO = 0.8


def likeness(one: str, other: str) -> int:
    """As `name_likeness`, though the surname be first, misspelt or run into the next word."""
    first, second = _words(one), _words(other)
    mended = [next((known for known in second if _akin(word, known)), word) for word in first]
    return name_likeness(" ".join(mended), " ".join(second))


def share_a_word(one: str, other: str) -> bool:
    return any(_akin(word, known) for word in _words(one) for known in _words(other))


def _words(name: str) -> tuple[str, ...]:
    surname, _, given = name.partition(",")
    return name_words(f"{given} {surname}")


@lru_cache(maxsize=100_000)
def _akin(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) < SHORTEST_TO_MEND:
        return one == other
    is_within = long.startswith(short) or long.endswith(short)
    return is_within or SequenceMatcher(None, one, other).ratio() >= LEAST_RATIO
