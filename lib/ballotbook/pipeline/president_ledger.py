"""Each presidential candidate of the selection rule, taken out or put in alone."""

from collections.abc import Iterable, Mapping
from itertools import product

import pandas as pd

from ballotbook.calendar import backtest_dates
from ballotbook.evaluate.president import chosen_design, pooled_scores, variants, verdicts
from ballotbook.forecast.president import simulate_president
from ballotbook.forecast.president_prior import PresidentFits
from ballotbook.models.posterior import Posterior
from ballotbook.models.president_terms import PresidentDesign
from ballotbook.pipeline import president_fits as stored
from ballotbook.pipeline.president_backtest import BACKTEST_CODE, score_forecast, stacked
from ballotbook.pipeline.president_fits import CYCLES
from ballotbook.pipeline.president_run import SEED, SIMS, campaign, view_of, whole_history
from ballotbook.store import Artifact, Tables

LAST_EARLY_CYCLE = 2016

type Refits = dict[tuple[int, PresidentDesign], Posterior]


def _judge(history: Tables) -> Tables:
    scored = _walk_forward(history, variants())
    races, colleges = scored["races"], scored["colleges"]
    early = f"cycle <= {LAST_EARLY_CYCLE}"
    ledger = verdicts(pooled_scores(races, colleges))
    ledger["kept_2016"] = verdicts(pooled_scores(races.query(early), colleges.query(early)))["kept"]
    ledger.insert(4, "cycles", races["cycle"].nunique())
    design = chosen_design(ledger.set_index("candidate")["kept_2016"])
    return {"ledger": ledger, "races": _walk_forward(history, {"chosen_to_2016": design})["races"]}


def _walk_forward(history: Tables, designs: Mapping[str, PresidentDesign]) -> Tables:
    votes, leans = _refit(history, designs.values())
    parts = []
    for cycle in CYCLES:
        turnout = Posterior(stored.turnout_fit(cycle).load()["draws"])
        sizes = stored.load_poll_sizes(cycle)
        for as_of in backtest_dates(cycle):
            known = campaign(view_of(history, as_of))
            for name, design in designs.items():
                vote = votes[cycle, design.within("national")]
                fits = PresidentFits(vote, leans[cycle, design.within("leans")], turnout)
                forecast = simulate_president(known, fits, sizes, design, SIMS, SEED)
                parts.append(score_forecast(forecast, history, name, as_of))
    return stacked(parts)


def _refit(history: Tables, designs: Iterable[PresidentDesign]) -> tuple[Refits, Refits]:
    from ballotbook.models import president_leans, president_vote
    from ballotbook.models.sampling import quick_fits

    views = {cycle: view_of(history, stored.fitting_view(cycle).as_of) for cycle in CYCLES}
    stages = (
        (
            "national",
            president_vote.president_vote_model,
            stored.finished_votes,
            president_vote.KEEP,
        ),
        (
            "leans",
            president_leans.president_leans_model,
            stored.finished_places,
            president_leans.KEEP,
        ),
    )
    refits: list[Refits] = []
    for stage, model, finished, keep in stages:
        tables: dict[int, pd.DataFrame] = {cycle: finished(view) for cycle, view in views.items()}
        keys = list(product(CYCLES, dict.fromkeys(design.within(stage) for design in designs)))
        draws = quick_fits((model(tables[cycle], design) for cycle, design in keys), keep)
        refits.append(dict(zip(keys, map(Posterior, draws), strict=True)))
    return refits[0], refits[1]


LEDGER = Artifact(
    name="president/ledger",
    inputs=whole_history,
    build=_judge,
    code=(
        *BACKTEST_CODE,
        "ballotbook.evaluate.rule",
        "ballotbook.models.president_leans",
        "ballotbook.models.president_vote",
        "ballotbook.pipeline.president_ledger",
    ),
    needs=tuple(fit(cycle) for fit in (stored.turnout_fit, stored.poll_fit) for cycle in CYCLES),
)
