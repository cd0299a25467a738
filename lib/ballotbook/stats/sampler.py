"""Run nutpie on a PyMC model, compiled so that every cycle reuses one build."""

from collections.abc import Callable

import numpy as np
import nutpie
import pymc as pm
import pytensor
import pytensor.tensor as pt
import xarray as xr
from nutpie.compiled_pyfunc import from_pyfunc
from pytensor.graph import clone_replace, graph_inputs, rewrite_graph
from pytensor.graph.basic import equal_computations
from pytensor.tensor.sharedvar import TensorSharedVariable
from scipy.optimize import minimize

_BUILT: list[tuple[list, list, tuple[Callable, Callable]]] = []


def _compiled(graphs: list, values: list, shared: list) -> tuple[Callable, Callable]:
    """The density with its gradient, and the variables, as functions of the values and data."""
    leaves = [*values, *shared]
    for its_graphs, its_leaves, functions in _BUILT:
        alike = [leaf.type for leaf in leaves] == [leaf.type for leaf in its_leaves]
        if (
            alike
            and len(graphs) == len(its_graphs)
            and equal_computations(graphs, its_graphs, leaves, its_leaves)
        ):
            return functions
    data = {leaf: leaf.type() for leaf in shared}
    density, *variables = clone_replace(graphs, data)
    # As PyMC does before it takes a gradient, which is then simpler and does not overflow.
    density = rewrite_graph(
        density, include=("canonicalize", "stabilize"), exclude=("local_view_op",)
    )
    gradient = pt.concatenate([part.ravel() for part in pt.grad(density, values)])
    inputs = [*values, *data.values()]
    options = {"mode": "NUMBA", "trust_input": True, "on_unused_input": "ignore"}
    functions = (
        pm.compile(inputs, [density, gradient], **options),
        pm.compile(inputs, variables, **options),
    )
    _BUILT.append((graphs, leaves, functions))
    return functions


class Sampler:
    """nutpie's public route, `compile_pymc_model`, takes about three quarters of a minute longer in
    each process, even when it is reused by `with_data`, and it cannot find a mode. Here one build
    serves every later fit of the model, provided that its tables enter through `pm.Data`.
    """

    def __init__(self, model: pm.Model) -> None:
        self.model = model
        values = model.value_vars
        with pytensor.config.change_flags(mode="FAST_COMPILE"):
            start = model.initial_point()
        self.start = np.concatenate([start[value.name].ravel() for value in values])
        ends = np.cumsum([start[value.name].size for value in values])
        self.layout = [
            (slice(end - start[value.name].size, end), start[value.name].shape)
            for value, end in zip(values, ends, strict=True)
        ]
        self.variables = [*model.free_RVs, *model.deterministics]
        graphs = [model.logp(), *model.replace_rvs_by_values(self.variables)]
        shared = [leaf for leaf in graph_inputs(graphs) if isinstance(leaf, TensorSharedVariable)]
        self.data = [leaf.get_value() for leaf in shared]
        self.density, self.expand = _compiled(graphs, values, shared)

    def mode(self) -> xr.Dataset:
        """Where the density peaks on the scale that is sampled, as a posterior of one draw."""

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            density, gradient = self._density_and_gradient(point)
            return (-density, -gradient) if np.isfinite(density) else (1e30, 0 * point)

        found = minimize(loss, self.start, jac=True, method="BFGS", options={"gtol": 0.01})
        return self._posterior(found.x[None, None])

    def sample(self, **settings: object) -> xr.DataTree:
        """A trace with `posterior` and `sample_stats`. The settings are `nutpie.sample`'s."""
        size = len(self.start)
        target = from_pyfunc(
            size,
            make_logp_fn=lambda: self._density_and_gradient,
            make_expand_fn=lambda *_: lambda point: {"point": point.copy()},
            expanded_dtypes=[np.dtype("float64")],
            expanded_shapes=[(size,)],
            expanded_names=["point"],
            make_initial_point_fn=lambda seed: (
                self.start + np.random.default_rng(seed).uniform(-0.5, 0.5, size)
            ),
        )
        # One core: the chains share one compiled function. Fits run side by side instead.
        trace = nutpie.sample(target, cores=1, save_warmup=False, progress_bar=False, **settings)
        posterior = self._posterior(trace["posterior"]["point"].values)
        return xr.DataTree.from_dict(
            {"posterior": posterior, "sample_stats": trace["sample_stats"].to_dataset()}
        )

    def _split(self, point: np.ndarray) -> list[np.ndarray]:
        return [*(point[part].reshape(shape) for part, shape in self.layout), *self.data]

    def _density_and_gradient(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        try:
            density, gradient = self.density(*self._split(point))
        except np.linalg.LinAlgError:  # a wild step overflowed a covariance: no density there
            return -np.inf, np.zeros_like(point)
        return float(density), gradient

    def _posterior(self, points: np.ndarray) -> xr.Dataset:
        chains, draws, size = points.shape
        rows = [self.expand(*self._split(point)) for point in points.reshape(-1, size)]
        arrays = {}
        for variable, drawn in zip(self.variables, zip(*rows, strict=True), strict=True):
            values = np.reshape(drawn, (chains, draws, *np.shape(drawn[0])))
            unnamed = [f"{variable.name}_{axis}" for axis in range(values.ndim - 2)]
            dims = self.model.named_vars_to_dims.get(variable.name, unnamed)
            arrays[variable.name] = (("chain", "draw", *dims), values)
        coords = {dim: list(labels) for dim, labels in self.model.coords.items() if labels}
        return xr.Dataset(arrays, coords)
