"""What a what-if is worked out from: the forecast's joint belief, and each race's rule."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ballotbook.races.college import cohere, popular_vote
from ballotbook.races.cycle import Cycle
from ballotbook.races.simulate import Turnout, turnout_moves
from ballotbook.races.winners import challengers_split
from ballotbook.stats.belief import square_root


def exact_normals(covariance: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draws about zero whose own covariance is exactly this one."""
    orthonormal, _ = np.linalg.qr(rng.standard_normal((size, len(covariance))))
    return np.sqrt(size) * orthonormal @ square_root(covariance)


def logits(cycle: Cycle, errors: np.ndarray, turnout: Turnout, kept: np.ndarray) -> pd.DataFrame:
    """The national votes and each race in each row of `errors`, at the `kept` draws' turnout."""
    races = cycle.contested
    _, moved = turnout_moves(cycle, turnout.lean_shift[kept])
    mean = cycle.belief.mean.add(moved.mean(), fill_value=0)
    shares = expit(pd.DataFrame(errors, columns=cycle.belief.mean.index) + mean)
    if len(places := races[races["office"] == "president"]):
        cohere(shares, places)
        ballots = turnout.state_ballots[kept].mean().to_frame().T
        shares = shares.assign(popular_vote=popular_vote(shares, places, ballots))
    return logit(shares).rename(columns={cycle.national_id: "house_vote"})


def rule(cycle: Cycle, race_id: str) -> dict[str, float]:
    """What else decides a race: the `split` of its challengers' vote, or the `swing` in a second
    round, which is held if November's logit share is `within` this of even."""
    race, runoffs = cycle.contested.loc[race_id], cycle.runoffs.iloc[0]
    if race["third_candidate"]:
        polls = cycle.readings[cycle.readings["race_id"] == race_id]
        return dict(zip(("split", "doubt"), challengers_split(polls, cycle.values), strict=True))
    if race["rule"] == "first_round":
        return {"swing": runoffs["first_round_swing"]}
    if race["rule"] == "runoff":
        minor = runoffs["house_other_share" if race["office"] == "house" else "other_share"]
        return {"swing": runoffs["runoff_swing"], "within": logit(0.5 / (1 - minor))}
    return {}
