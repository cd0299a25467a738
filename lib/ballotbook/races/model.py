"""The sizes of errors, learned from past misses. Every normal factor is integrated out."""

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from ballotbook.stats.design import columns
from ballotbook.stats.errors import ErrorPriors
from ballotbook.stats.sampling import variable


def errors_model(races: pd.DataFrame, priors: ErrorPriors) -> pm.Model:
    """In each `case`, such as a cycle, the races' `miss` is multivariate normal as in
    `stats.errors`, plus a `known` variance. A case counts by its `weight`.

    This is the marginal likelihood, by the Woodbury identity and the matrix determinant lemma:
    first over the states' errors, and then over the shared factors. A test holds it to the plain
    density.
    """
    case, place = pd.factorize(races["case"])[0], races.groupby("case").cumcount().to_numpy()
    tables = {role: columns(races, its_priors) for role, its_priors in priors.items()}

    def by_case(name: str, values: pd.DataFrame | pd.Series) -> pm.Data:
        """Cases by races, padded with zeros."""
        padded = np.zeros((case.max() + 1, place.max() + 1, *values.shape[1:]))
        padded[case, place] = values
        return pm.Data(name, padded)

    def by_state(values: TensorVariable) -> TensorVariable:
        """Sums by case and state. Padding and national polls lie in none."""
        width = values.shape[2]
        sums = pt.zeros((cases * states, width))[slot].inc(values.reshape((-1, width))[member])
        return sums.reshape((cases, states, width))

    with pm.Model() as model:
        row, column = np.nonzero(tables["state"].to_numpy())
        state_count = column.max(initial=0) + 1
        cases, states = pm.Data("cases", case.max() + 1), pm.Data("states", state_count)
        member = pm.Data("member", (case * (place.max() + 1) + place)[row])
        slot = pm.Data("slot", case[row] * state_count + column)
        bias, shared, state, own, widening = (variable(role, priors[role]) for role in priors)
        miss = by_case("miss", races["miss"]) - (by_case("biased", tables["bias"]) * bias).sum(-1)
        spread = (by_case("kind", tables["own"]) * own).sum(-1)
        spread *= pt.exp((by_case("widened", tables["widening"]) * widening).sum(-1))
        is_padding = 1 - by_case("is_race", pd.Series(1.0, races.index))
        variance = spread**2 + by_case("known", races["known"]) + is_padding

        # The Gram matrix of the factors and the misses, with the states' errors taken out.
        both = pt.concatenate([by_case("factors", tables["shared"]), miss[:, :, None]], axis=2)
        weighted = both / variance[:, :, None]
        state_sums = by_state(weighted)
        state_precision = 1 + state[0] ** 2 * by_state(1 / variance[:, :, None])
        gram = both.mT @ weighted - state_sums.mT @ (state_sums * state[0] ** 2 / state_precision)

        size_of_factor = pd.Index(list(priors["shared"])).get_indexer(tables["shared"].columns)
        sizes = shared[pm.Data("size_of_factor", size_of_factor)]
        identity = pm.Data("identity", np.eye(len(size_of_factor)))
        factor_precision = identity + gram[:, :-1, :-1] * sizes * sizes[:, None]
        projection = gram[:, :-1, -1:] * sizes[:, None]
        explained = (projection * pt.linalg.solve(factor_precision, projection)).sum((1, 2))
        log_determinant = pt.log(variance).sum(1) + pt.log(state_precision).sum((1, 2))
        log_determinant += pt.log(pt.linalg.det(factor_precision))
        weight = pm.Data("weight", races.groupby("case", sort=False)["weight"].first().to_numpy())
        pm.Potential("misses", -0.5 * weight @ (log_determinant + gram[:, -1, -1] - explained))
    return model
