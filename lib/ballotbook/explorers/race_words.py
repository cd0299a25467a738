"""The sentences that open a race's page, at every stage of its campaign."""

from collections.abc import Iterator
from typing import Any

from ballotbook.display import odds, words
from ballotbook.history.folder.results import AWAITING, DECIDED

RULES = {
    "runoff": "A runoff follows if nobody wins a majority, and the odds allow for it.",
    "first_round": "All parties meet in a first round, and the odds allow for a second.",
    "ranked_choice": "Voters rank the candidates, so shares are those of the final round.",
}


def side_name(race: Any, side: str) -> str:
    names, party = getattr(race, f"{side}_candidate"), getattr(race, f"{side}_side")
    return odds.named(names.replace("; ", " or ") or odds.UNNAMED[party], party)


def summary(race: Any, has_new_lines: bool = False, trial_heats: bool = False) -> str:
    """The odds, and on a second line what they rest on. `trial_heats` is whether its polls are."""
    if not race.contested:
        return f"Only one party can win this seat: {odds.nominees(race)}."
    rest = [*_seat(race, has_new_lines), *_polls(race, trial_heats), RULES.get(race.rule, "")]
    return f"{' '.join(_odds(race))}\n{' '.join(rest)}".strip()


def _odds(race: Any) -> Iterator[str]:
    if race.status == AWAITING:
        yield "Its election day has come, but we hold no result, and these odds use no count."
    name = side_name(race, "dem" if race.favourite == race.dem_side else "rep")
    opening = f"A toss-up: {name.replace('The ', 'the ')}" if race.band == "toss-up" else name
    yield f"{opening} wins {words.in_100(race.chance)} simulations."


def _seat(race: Any, has_new_lines: bool) -> Iterator[str]:
    is_unnamed = not race.dem_candidate + race.rep_candidate
    holder = f"{race.incumbent} ({race.dem_side if race.incumbency > 0 else race.rep_side})"
    if race.office == "president":
        yield f"It is worth {words.counted(race.electors, 'elector')}."
    elif (runs := getattr(race, "holder_runs", 1)) < 1:
        again = f"such holders run again {words.in_100(runs)} times"
        yield f"{holder} holds the seat, and {again}."
    elif is_unnamed and race.incumbent:
        yield f"{holder} holds the seat, and is running again."
    elif is_unnamed and not race.special:
        yield "The seat is open."
    if race.special:
        yield "This is a special election, to finish a term."
    if has_new_lines:
        yield "The state has a new map."
    if is_unnamed:
        yield "We know of no nominees yet."


def _polls(race: Any, trial_heats: bool) -> Iterator[str]:
    if not race.polls:
        yield "It has no recent poll, so it moves with the nation and with races like it."
        return
    yield f"Its own polls carry {words.percent(race.poll_weight)} of the weight."
    if trial_heats:
        yield "They are trial heats, of candidates who may not be the nominees."


def outcome(race: Any, result: Any, winner: str | None) -> str:
    """`winner` is needed where the winning party ran several candidates."""
    sentences = ["We hold no final result for this race."]
    if result:
        party = result.winner_party
        names = {side: names for names, side in odds.ballot(race)}.get(party, "")
        several = ";" in (race.dem_candidate if party == race.dem_side else race.rep_candidate)
        name = winner or (names if names and not several else odds.UNNAMED[party])
        sentences = [f"{odds.named(name, party)} won."]
        if result.provisional:
            sentences.append("The result is provisional.")
    if not race.contested and race.status != DECIDED:
        sentences.append(summary(race))
    return " ".join(sentences)
