"""What is stored for a cycle: its places, and the two fits to the cycles before it."""

from functools import partial

from ballotbook.calendar import cycle_start, forecast_cycles
from ballotbook.history.view import View
from ballotbook.store import Artifact, Tables
from ballotbook.votes.design import PUBLISHED_VOTES, TRAITS
from ballotbook.votes.inputs import place_tables, training_tables
from ballotbook.votes.model import fit_counties, fit_races


def votes_artifact(cycle: int) -> Artifact:
    return Artifact(f"votes/{cycle}", partial(_known, cycle), partial(_fit, cycle))


def _known(cycle: int) -> Tables:
    view = View(cycle_start(cycle))
    return place_tables(view) | {f"past_{name}": t for name, t in training_tables(view).items()}


def _fit(cycle: int, known: Tables) -> Tables:
    unused = [trait for trait in TRAITS if not PUBLISHED_VOTES.uses(trait)]
    return {
        "counties": known["counties"].drop(columns=unused),
        "states": known["states"],
        "districts": known["districts"],
        "county_fit": fit_counties(known["past_counties"], cycle, PUBLISHED_VOTES),
        "race_fit": fit_races(known["past_races"], cycle),
    }


FITS = tuple(map(votes_artifact, forecast_cycles()))
