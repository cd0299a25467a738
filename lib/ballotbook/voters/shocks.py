"""How far a district's ballots may stray from the sum of its voters' chances.

Shocks act on the log-odds of turnout. At a turnout of a half, 0.1 is 2.5 points.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit, logit

from ballotbook.voters.elections import Kind

# The typical shock to a whole election and to one district, before the file has had its say.
PRIORS = {
    Kind.PRESIDENTIAL: (0.2, 0.15),
    Kind.MIDTERM: (0.3, 0.15),
    Kind.EVEN_LOCAL: (0.5, 0.3),
    Kind.ODD_LOCAL: (0.5, 0.3),
}
PRIOR_ELECTIONS = 4
# Those who have since left the roll are missing from the replays too, which cannot show their
# effect. So it is assumed, for each year since the last comparable election.
ROLL_LOSS_A_YEAR = 0.025


@dataclass(frozen=True)
class Shocks:
    election: float
    district: float
    replays: int
    roll_loss: float

    def ballots_at(self, quantile: float, districts: pd.DataFrame) -> pd.Series:
        """Student's t, whose tails thin as more elections are seen."""
        ceiling, centre, luck = _log_odds(districts)
        spread = np.sqrt(self.election**2 + self.district**2 + self.roll_loss**2 + luck)
        reach = stats.t.ppf(quantile, PRIOR_ELECTIONS + self.replays)
        return ceiling * expit(centre + reach * spread)


def size_shocks(kind: Kind, replays: Sequence[pd.DataFrame], years_since: int) -> Shocks:
    """Mean squared misses, with the prior counted as four elections.

    An election's districts share one miss, so each election counts once, however large.
    """
    misses = [_misses(replay) for replay in replays]
    shared = [miss**2 for miss, _ in misses]
    local = [variance for _, variance in misses if variance is not None]
    election, district = (
        float(np.sqrt((PRIOR_ELECTIONS * prior**2 + sum(seen)) / (PRIOR_ELECTIONS + len(seen))))
        for prior, seen in zip(PRIORS[kind], (shared, local), strict=True)
    )
    return Shocks(election, district, len(replays), ROLL_LOSS_A_YEAR * years_since)


def _log_odds(districts: pd.DataFrame) -> tuple[pd.Series, pd.Series, pd.Series]:
    """The most who could vote, expected turnout, and its variance among independent voters."""
    ceiling = districts["voters"] * (1 + districts["newcomer_share"])
    turnout = (districts["ballots"] / ceiling).fillna(0).clip(1e-4, 1 - 1e-4)
    luck = districts["variance"] / (ceiling * turnout * (1 - turnout)) ** 2
    return ceiling, logit(turnout), luck.fillna(0)


def _misses(replay: pd.DataFrame) -> tuple[float, float | None]:
    """The miss that districts shared, and the variance of their own, beyond luck."""
    ceiling, centre, luck = _log_odds(replay)
    miss = logit((np.minimum(replay["actual"], ceiling) + 0.5) / (ceiling + 1)) - centre
    weight = 1 / (luck + 0.15**2)  # Tiny districts say little.
    shared = float(np.average(miss, weights=weight))
    if len(replay) < 2:
        return shared, None
    squares = (miss - shared) ** 2 * len(replay) / (len(replay) - 1)
    return shared, max(float(np.average(squares - luck, weights=weight**2)), 0)
