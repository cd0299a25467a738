"""Verdicts on the candidates for races, from the scores of each variant."""

import pandas as pd

from ballotbook.evaluate.rule import is_kept
from ballotbook.evaluate.scores import losses
from ballotbook.models.design import CANDIDATES, RIVALS, Design

START = "start"
SCORES = ("brier", "error", "crps", "seat_log_score")
# Written into the rule: turnout weighting stays and fundraising stays out, whatever the verdict.
FIXED = {"turnout_weighting": True, "money": False}


def variants() -> dict[str, Design]:
    """The starting model, that model with each candidate flipped, and each rival."""
    flipped = {name: Design((name,)) for name in CANDIDATES}
    return {START: Design()} | flipped | {name: Design(combining=name) for name in RIVALS}


def summed_scores(races: pd.DataFrame, seats: pd.DataFrame) -> pd.DataFrame:
    """One forecast's scores by office, as sums that can be pooled."""
    parts = losses(races).rename(columns={"share_mae": "error"}).assign(races=1)
    sums = parts[["races", "brier", "error", "crps"]].groupby(races["office"]).sum()
    return sums.join(seats.set_index("office")["seat_log_score"]).reset_index()


def pooled(scores: pd.DataFrame) -> pd.Series:
    by_race = scores[["brier", "error", "crps"]].sum() / scores["races"].sum()
    return pd.concat([by_race, scores[["seat_log_score"]].mean()])


def verdicts(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each candidate. `scores` has no rows for a cycle in which it cannot be tested."""
    rows = []
    for name, design in variants().items():
        if name == START:
            continue
        candidate = CANDIDATES.get(name)
        its_scores = scores[scores["variant"] == name]
        row = {
            "candidate": name,
            "label": candidate.label if candidate else RIVALS[name],
            "group": candidate.stage if candidate else "combining",
            "kind": candidate.kind if candidate else "combining",
            "cycles": its_scores["cycle"].nunique(),
            "kept": bool(candidate and not candidate.trial),
        }
        if not its_scores.empty:
            start = scores[(scores["variant"] == START) & scores["cycle"].isin(its_scores["cycle"])]
            with_it, without_it = pooled(its_scores), pooled(start)
            if candidate and not design.uses(name):
                with_it, without_it = without_it, with_it
            row |= {f"{score}_with": with_it[score] for score in SCORES}
            row |= {f"{score}_without": without_it[score] for score in SCORES}
            row["kept"] = is_kept(str(row["kind"]), with_it, without_it)
        rows.append(row)
    return pd.DataFrame(rows)


def chosen_design(scores: pd.DataFrame) -> Design:
    """What the rule picks from these scores."""
    table = verdicts(scores).set_index("candidate")
    better = table[(table["kind"] == "combining") & table["kept"]]
    design = Design(combining=str(better["brier_with"].idxmin()) if len(better) else "joint")
    for name in CANDIDATES:
        design = design.setting(name, FIXED.get(name, bool(table.loc[name, "kept"])))
    return design
