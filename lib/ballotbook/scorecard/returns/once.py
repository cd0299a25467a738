"""Each vote is counted once, though its row is repeated or it is also in a total."""

import re

import pandas as pd

from ballotbook.scorecard.returns.lines import counted, doubt, group_numbers, leave_out
from ballotbook.uploads.places import STATES
from ballotbook.uploads.table import converted, matches

# From the largest part of a contest to the smallest.
LEVELS = ["county", "town", "precinct", "seat", "mode", "ballot_line"]
TOTAL = (
    r"\btotals?( votes)?\W*$|^(sub)?totals?\b|subtotal$|^(state ?wide|county ?wide|cumulative"
    r"|sum|summary|all( (count(ies|y)|towns|precincts|modes|votes|ballots))?)$"
)
# A total and its parts agree if they are this close.
AGREEING = 0.005
TWICE = "its votes are also in a total or its parts"


def without_repeats(lines: pd.DataFrame) -> pd.DataFrame:
    """Where a candidate has several rows with nothing to tell them apart, two may be equal by
    chance. Those are counted, unless the whole place is repeated."""
    rows = counted(lines)
    rows = rows[rows["votes"] > 0]
    is_repeat = rows.duplicated(["contest", "content"])
    if not is_repeat.any():
        return lines
    has_twin = rows.duplicated(["contest", "content"], keep=False)
    varies = rows.groupby(["cell", "name", "ballot_line"])["content"].transform("nunique") > 1
    by_cell = pd.DataFrame({"twins": has_twin, "plain": ~varies}).groupby(rows["cell"])
    is_sure = by_cell.transform("all").any(axis="columns")
    lines = leave_out(lines, is_repeat & is_sure, "it repeats an earlier row")
    return doubt(lines, is_repeat, "rows may be repeated", lines["votes"])


def without_totals(lines: pd.DataFrame) -> pd.DataFrame:
    """Where a total stands beside its parts the larger is kept, since either may be unfinished."""
    for depth, level in reversed(list(enumerate(LEVELS))):
        rows = counted(lines)
        whole = group_numbers(rows, "contest", *LEVELS[:depth])
        label = rows[level].cat.codes
        is_divided = label != label.groupby(whole).transform("first")
        could_be = is_divided.groupby(whole).transform("any")
        could_be &= (
            (_says_total(rows, level) | _may_be_total(rows, level)).groupby(whole).transform("any")
        )
        if could_be.any():
            lines = _resolve(lines, rows[could_be].assign(whole=whole), level)
    return lines


def _says_total(rows: pd.DataFrame, level: str) -> pd.Series:
    """By its own label, or by a smaller place's if it has none."""
    is_blank = rows[level] == ""
    if level == "seat":
        return is_blank
    says = matches(rows[level], TOTAL)
    for smaller in LEVELS[LEVELS.index(level) + 1 : LEVELS.index("seat")]:
        says |= is_blank & matches(rows[smaller], TOTAL)
    return says


def _may_be_total(rows: pd.DataFrame, level: str) -> pd.Series:
    """A row with no label, or that of the place that it is in, is a total if it adds up as one."""
    label = converted(rows[level], _bare)
    may_be = label == ""
    if level in ("county", "town", "precinct"):
        may_be |= label == converted(rows["state"], lambda code: _bare(STATES[code]))
        may_be |= label == converted(rows["state"], _bare)
    if level in ("town", "precinct"):
        for larger in LEVELS[: LEVELS.index(level)]:
            may_be |= label == converted(rows[larger], _bare)
    return may_be


def _bare(name: str) -> str:
    return re.sub(r"\W|^state of|(county|parish)$", "", name.lower())


def _resolve(lines: pd.DataFrame, rows: pd.DataFrame, level: str) -> pd.DataFrame:
    votes, is_side = rows["votes"], rows["side"] != ""
    # A side is taken as one person, since totals need not spell its candidates as the parts do.
    whose = rows["person"].mask(rows["side"] == "dem", -1).mask(rows["side"] == "rep", -2)
    own, part = group_numbers(rows, "whole", whose), group_numbers(rows, "whole", level)
    own_part = group_numbers(rows, own, level)
    here = votes.groupby(own_part).transform("sum")
    is_total = _says_total(rows, level)
    rest = votes.mask(is_total, 0).groupby(own).transform("sum") - here
    adds_up = (here - rest).abs() <= AGREEING * here
    is_sum = (adds_up | ~is_side).groupby(part).transform("all")
    is_sum &= (adds_up & (here > 0)).groupby(part).transform("any") & _may_be_total(rows, level)
    # Of two equal halves, only one is the total.
    is_total |= is_sum & (part == part.where(is_sum).groupby(rows["whole"]).transform("min"))

    total = here.where(is_total).groupby(own).transform("max")
    parts = votes.mask(is_total).groupby(own).transform("sum", min_count=1)
    # The sides go the same way, so that no place is left with one of them.
    together = group_numbers(rows, "whole", whose.clip(lower=-1))
    gain = (total - parts).mask(own.duplicated()).groupby(together).transform("sum")
    grand_total = own_part.where(is_total & (here == total)).groupby(own).transform("min")
    has_both = total.notna() & parts.notna()
    is_twice = has_both & (own_part != grand_total).where(gain > 0, is_total)
    is_short = votes.where(is_total).groupby(own).transform("sum") < (1 - AGREEING) * parts
    cause = "a total is less than its parts, and may be another part"
    lines = doubt(lines, is_twice & is_total & is_short, cause, lines["votes"])
    return leave_out(lines, is_twice, TWICE)
