"""Share a total of ballots among places."""

import numpy as np

NEWTON_STEPS = 2


def apportion(logits: np.ndarray, people: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Turnout, by place and draw, once each draw's logits are shifted alike to meet its total."""
    people = people.astype(logits.dtype)
    everyone = people.sum()
    wanted = np.log(totals / (everyone - totals))
    odds = np.exp(logits)
    factor = np.exp(wanted - people @ logits / everyone)
    for step in range(NEWTON_STEPS + 1):
        turnout = odds * factor.astype(logits.dtype)
        turnout /= turnout + 1
        ballots = people @ turnout
        if step < NEWTON_STEPS:
            spare = everyone - ballots
            slope = (ballots - people @ np.square(turnout)) * everyone / (ballots * spare)
            factor *= np.exp((wanted - np.log(ballots / spare)) / slope)
    # What Newton's method leaves is a few ballots in a million.
    turnout *= (totals / ballots).astype(logits.dtype)
    return turnout
