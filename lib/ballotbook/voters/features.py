"""What a model is told about a voter: only what was so before the election in question."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from ballotbook.voters.elections import History, Slot
from ballotbook.voters.roll import YEAR, day_number


def features(history: History, day: date, slots: Sequence[Slot], rows: np.ndarray) -> np.ndarray:
    """For each slot, whether they voted and whether they could have; then age and tenure."""
    roll, known = history.roll, history.slots(day)
    precinct, eligible_from = roll.precinct[rows], history.eligible_from[rows]
    columns = []
    for slot in slots:
        voted = np.zeros(len(rows), bool)
        last_held = np.full(roll.precinct.max() + 1, np.nan, np.float32)
        for past in known.get(slot, []):
            voted |= roll.voted(past)[rows]
            last_held[history.held[past]] = day_number(past)
        columns += [voted, voted | (eligible_from <= last_held[precinct])]

    age = (day_number(day) - roll.born[rows]) / YEAR
    # With no date of registration, tenure stays unknown: a first vote may lie in the future.
    since = np.minimum(roll.registered[rows], history.first_vote[rows])
    tenure = np.maximum(day_number(day) - since, 0) / YEAR
    scaled_age = (age - 50) / 20
    measures = [scaled_age, scaled_age**2 / 2, np.log1p(tenure) - 2, np.exp(-tenure)]
    columns += [*map(np.nan_to_num, measures), np.isnan(age), np.isnan(tenure)]
    return np.array(columns, np.float32).T
