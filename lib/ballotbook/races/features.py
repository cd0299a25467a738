"""What was known about each race before it was run: the columns that `design` refers to."""

import numpy as np
import pandas as pd
from scipy.special import logit

from ballotbook.calendar import is_midterm
from ballotbook.history import president_results as presidential
from ballotbook.history.holders import holders_who_ran
from ballotbook.history.leans import leans
from ballotbook.history.money import money
from ballotbook.history.national import national_vote, presidents
from ballotbook.history.races import past_winners, races, results
from ballotbook.history.traits import TRAITS, traits
from ballotbook.history.view import View

RECORD_YEARS = 8
# A walkover against a token opponent says no more about the winner than a rout does.
LARGEST_RECORD = 1.2
LARGEST_MONEY_RATIO = 3.0
# No source says who was moved between districts. A lean that moves this far, about 12 points of
# lead, is taken for a wholly new electorate, and one that moves under a hundredth for the old.
WHOLLY_REDRAWN, SAME_LINES = 0.25, 0.01
TERMS = [
    "incumbency", "first_term", "appointed", "record", "other_records", "seat_record", "redrawn",
    "experience", "home", "money",
]  # fmt: skip


def race_features(view: View) -> pd.DataFrame:
    """Every race up to the view's cycle that has a presidential lean, by race id.

    Terms are logits or signs, positive towards the Democratic side. `actual`, the House vote
    `national` and the office's `own_national` vote are empty until the election.
    """
    table = pd.concat([_congress_and_governors(view), _presidency(view)]).sort_index()
    table[TERMS] = table[TERMS].astype(float).fillna(0.0)
    # Until there are nominees, the holder's terms count by the chance that they run.
    table["holder_runs"] = table["holder_runs"].fillna(1.0)
    table[["incumbency", "record"]] = table[["incumbency", "record"]].mul(
        table["holder_runs"], axis=0
    )
    vote = logit(view(national_vote).set_index("cycle")["imputed_share"])
    national, midterm = table["cycle"].map(vote), is_midterm(table["cycle"])
    return table.join(_standard_traits(view, table["cycle"])).assign(
        national=national,
        own_national=table["own_national"].fillna(national),
        midterm=midterm,
        out_party=-table["cycle"].map(view(presidents).set_index("cycle")["party"]) * midterm,
        open=(1 - table["incumbency"].abs()) * (table["office"] != "president"),
        independent=(table["dem_side"] == "I") * 1 - (table["rep_side"] == "I"),
        first_round=table["rule"] == "first_round",
    )


def _congress_and_governors(view: View) -> pd.DataFrame:
    ballot = view(races).set_index("race_id")
    lean = _leans(view, ballot)
    # The House of 2004 only gives the members of 2006 a record. Two states redrew in between.
    same_lines = lean.loc[lean.index.str.match(r"2006-house-(?!GA|TX)"), ["lean_then"]]
    lean = pd.concat([lean, same_lines.rename(index=lambda race: race.replace("2006", "2004"))])
    table = ballot.join(lean, how="inner")
    table["actual"] = logit(view(results).set_index("race_id")["dem_share"])
    # An odd-year governor's race is measured against the even year before it.
    vote = (table["cycle"] // 2 * 2).map(view(national_vote).set_index("cycle")["imputed_share"])
    ahead = (table["actual"] - logit(vote) - table["lean_then"]).clip(
        -LARGEST_RECORD, LARGEST_RECORD
    )
    table = table.join(_records(table, ahead, view(past_winners)))

    seats = table.assign(ahead=ahead).query("office == 'house'")
    before = seats.set_axis((seats["cycle"] + 2).astype(str) + seats.index.str[4:]).reindex(
        table.index
    )
    ran = view(holders_who_ran).groupby("office")["holder_ran"].mean()
    funds = view(money).set_index("race_id").reindex(table.index)
    money_ratio = np.log(funds["dem_money"].clip(lower=1) / funds["rep_money"].clip(lower=1))
    table = table.assign(
        seat_record=before["ahead"].where((before["lean_then"] - table["lean"]).abs() < SAME_LINES),
        money=money_ratio.clip(-LARGEST_MONEY_RATIO, LARGEST_MONEY_RATIO),
        first_term=table["first_term"] & ~table["appointed"],
        holder_runs=table["office"].map(ran).where(table.pop("holder_undecided"), 1.0),
        seats=1,
    )
    kept = table["lean"].notna() & (table["cycle"] % 2 == 0)
    return table[kept].drop(columns=["known_on", "fte_race_id", "dem_id", "rep_id", "lean_then"])


def _leans(view: View, ballot: pd.DataFrame) -> pd.DataFrame:
    """Each place's lean before its race, the change from four years earlier, and on the day."""
    table = view(leans).sort_values("election")
    table = table.assign(
        lean=logit(table["dem_share"]) - logit(table["national_share"]),
        cycle=table["race_id"].map(ballot["cycle"]),
    )
    before = table[table["election"] < table["cycle"]].groupby("race_id")
    last = before.nth(-1).set_index("race_id")
    older = before.nth(-2).set_index("race_id")["lean"].reindex(last.index)
    return pd.DataFrame(
        {
            "presidential_share": last["dem_share"],
            "lean": last["lean"],
            "older_lean": (older - last["lean"]).fillna(0.0),
            "lean_then": table.groupby("race_id")["lean"].last().reindex(last.index),
        }
    )


def _records(table: pd.DataFrame, ahead: pd.Series, winners: pd.DataFrame) -> pd.DataFrame:
    """How far each nominee last ran `ahead` of their place's lean plus the national vote."""
    runs = pd.concat(
        table[["cycle", "office", "lean", "lean_then"]].assign(
            person=table[f"{side}_id"],
            side=sign,
            ahead=sign * ahead,
            sitting=table["incumbency"] == sign,
        )
        for side, sign in (("dem", 1), ("rep", -1))
    ).reset_index()
    runs = runs[runs["person"] != ""].sort_values(["cycle", "race_id"])
    sitting, others = runs[runs["sitting"]], runs[~runs["sitting"]]

    def last_run(now: pd.DataFrame, figure: str, *same: str) -> pd.DataFrame:
        past = runs.dropna(subset=figure)[["cycle", figure, *same]]
        return pd.merge_asof(
            now.drop(columns=figure), past, on="cycle", by=list(same),
            allow_exact_matches=False, tolerance=RECORD_YEARS,
        ).set_index("race_id")  # fmt: skip

    def for_their_sides(rows: pd.DataFrame) -> pd.Series:
        return (rows["side"] * rows["ahead"]).groupby("race_id").sum()

    moved = last_run(sitting.query("office == 'house'"), "lean_then", "person", "office")
    has_won = others["person"].map(winners.groupby("person")["cycle"].min()) < others["cycle"]
    records = {
        "record": for_their_sides(last_run(sitting, "ahead", "person", "office")),
        "other_records": for_their_sides(last_run(others, "ahead", "person")),
        "redrawn": ((moved["lean"] - moved["lean_then"]).abs() / WHOLLY_REDRAWN).clip(upper=1),
        "experience": (others["side"] * has_won).groupby(others["race_id"]).sum(),
    }
    return pd.DataFrame(records)


def _presidency(view: View) -> pd.DataFrame:
    """The places that choose electors. A district with no past result takes its state's."""
    outcomes = view(presidential.results).set_index(["cycle", "place"])
    nominees = view(presidential.nominees).set_index("cycle")
    table = view(presidential.contests).set_index("race_id")

    def before(elections: int, column: str, places: pd.Series) -> pd.Series:
        rows = pd.MultiIndex.from_arrays([table["cycle"] - 4 * elections, places])
        return outcomes[column].reindex(rows).set_axis(table.index)

    def share(elections: int) -> pd.Series:
        own, state = (before(elections, "dem_share", table[name]) for name in ("place", "state"))
        return own.fillna(state) if elections else own

    def nation(elections: int) -> pd.Series:
        return logit(before(elections, "dem_share", pd.Series("US", table.index)))

    def nominee(column: str, elections: int = 0) -> pd.Series:
        return (table["cycle"] - 4 * elections).map(nominees[column]).fillna("")

    def home(elections: int) -> pd.Series:
        dem, rep = (table["place"] == nominee(f"{side}_home", elections) for side in ("dem", "rep"))
        return dem * 1 - rep

    lean, older = (logit(share(back)) - nation(back) for back in (1, 2))
    # Where votes were not counted, electors beyond the first two are in proportion to people.
    by_electors = table.groupby(["cycle", "state"])["electors"].transform("sum") - 2
    last_votes = before(1, "votes", table["state"]).fillna(by_electors)
    table = table.assign(
        office="president", contested=True, special=False, rule="plurality", dem_side="D",
        rep_side="R", certain_party="", independent_caucus="O", third_candidate="", incumbent="",
        dem_candidate=nominee("dem_candidate"), rep_candidate=nominee("rep_candidate"),
        presidential_share=share(1), lean=lean, older_lean=(older - lean).fillna(0.0),
        home=home(0) - home(1), actual=logit(share(0)), own_national=nation(0),
        last_votes=last_votes * (table["district"] == 0),
    )  # fmt: skip
    table = table.rename(columns={"electors": "seats"})
    return table.dropna(subset="lean").drop(columns=["known_on", "place"])


def _standard_traits(view: View, cycle: pd.Series) -> pd.DataFrame:
    """Standard scores within each cycle, so that a change of survey moves nothing."""
    table = view(traits).set_index("race_id").reindex(cycle.index)
    groups = table[TRAITS].groupby(cycle)
    scores = (table[TRAITS] - groups.transform("mean")) / groups.transform("std")
    scores = scores.clip(-2.5, 2.5).fillna(0.0).assign(region=table["region"])
    return scores.join(table[TRAITS].add_suffix("_share"))
