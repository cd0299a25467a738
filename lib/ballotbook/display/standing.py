"""Who is ahead, who won and what has moved, in words that follow the numbers."""

from collections.abc import Mapping

import pandas as pd

from ballotbook.display import odds, words

PARTIES = ("Democrats", "Republicans")
GOALS = {"president": "the presidency", "house": "the House", "senate": "the Senate"}
VERBS = {"safe": "are strongly favoured", "likely": "are favoured", "lean": "have the edge"}


def favourite(dem: float, rep: float) -> str:
    """The party, or nothing in a toss-up."""
    return PARTIES[int(rep > dem)] if odds.strength(max(dem, rep)) else ""


def call(dem: float, rep: float) -> str:
    party = favourite(dem, rep)
    return f"{party} {VERBS[odds.strength(max(dem, rep))]}" if party else "It is a toss-up"


def odds_headline(chambers: pd.DataFrame) -> str:
    """`chambers` is by office, with `dem_win_prob` and `rep_win_prob`."""
    favourites = {
        office: favourite(*chambers.loc[office, ["dem_win_prob", "rep_win_prob"]])
        for office in GOALS
        if office in chambers.index
    }
    return _headline(favourites, "are favoured to win", "is a toss-up", "are toss-ups")


def result_headline(winners: Mapping[str, str]) -> str:
    """By office: the party that won it, or nothing."""
    return _headline(winners, "won", "is undecided", "are undecided")


def _headline(parties: Mapping[str, str], verb: str, one_open: str, several_open: str) -> str:
    goals: dict[str, list[str]] = {}
    for office in GOALS:
        if office in parties:
            goals.setdefault(parties[office], []).append(GOALS[office])
    still_open, clauses = goals.pop("", []), []
    if goals:
        (party, its), *others = goals.items()
        rest = "".join(f", and {other} {words.listed(theirs)}" for other, theirs in others)
        clauses.append(f"{party} {verb} {words.listed(its)}{rest}")
    if still_open:
        clauses.append(f"{words.listed(still_open)} {several_open if still_open[1:] else one_open}")
    return words.capitalised("; ".join(clauses))


def movement(before: pd.Series, after: pd.Series) -> str:
    """A clause on the Democrats' chances, by office. Only a move that is printed counts."""
    moves: list[str] = []
    last_verb = ""
    for office in after.filter(GOALS).index:
        was, now = words.out_of_100(before[office]), words.out_of_100(after[office])
        if was == now:
            continue
        verb = "risen " if after[office] > before[office] else "fallen "
        opening, unit = "" if verb == last_verb else verb, "" if moves else " in 100"
        moves.append(f"{opening}from {was} to {now}{unit} for {GOALS[office]}")
        last_verb = verb
    if not moves:
        return "the odds have held steady"
    return f"the Democrats’ odds have {words.listed(moves)}"


def too_high_or_low(error: float) -> str:
    """Of a forecast, given the result less that forecast."""
    if words.bare_points(abs(error)) == "0.0":
        return "about right"
    return f"{words.points(abs(error))} too {'low' if error > 0 else 'high'}"


def count_status(provisional: pd.Series) -> str:
    if provisional.all():
        return "Results are provisional."
    if provisional.any():
        certified, every = words.count((~provisional).sum()), words.count(len(provisional))
        return f"Results are provisional, with {certified} of {every} certified."
    return "Results are certified."
