"""What was known about each race before it was run: the columns that `design` refers to.

Terms are logits or signs, positive towards the Democratic side. `ballots` supplies the tables,
from history or from a cycle's folder.
"""

import pandas as pd
from scipy.special import logit

from ballotbook.calendar import election_day, is_midterm, president_party

RECORD_YEARS = 8
# A walkover against a token opponent says no more about the winner than a rout does.
LARGEST_RECORD = 1.2
# No source says who was moved between districts. A lean that moves this far, about 12 points of
# lead, is taken for a wholly new electorate, and one that moves under a hundredth for the old.
WHOLLY_REDRAWN, SAME_LINES = 0.25, 0.01
TERMS = [
    "incumbency", "first_term", "appointed", "record", "other_records", "seat_record", "redrawn",
    "experience", "home", "money",
]  # fmt: skip


def lean_columns(leans: pd.DataFrame, years: pd.Series) -> pd.DataFrame:
    """Each place's lean before its race, the change from four years earlier, and on the day."""
    table = leans.sort_values("election")
    table = table.assign(lean=logit(table["dem_share"]) - logit(table["national_share"]))
    before = table[table["election"] < table["race_id"].map(years)].groupby("race_id")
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


def ran_ahead(races: pd.DataFrame, house_vote: pd.Series) -> pd.Series:
    """How far each result lay from its place's lean plus the national vote. An odd year's is
    measured against the even year before it."""
    national = (races["cycle"] // 2 * 2).map(house_vote)
    return (races["actual"] - national - races["lean_then"]).clip(-LARGEST_RECORD, LARGEST_RECORD)


def nominee_runs(races: pd.DataFrame) -> pd.DataFrame:
    """A row for each known nominee, with how far they ran `ahead`."""
    runs = pd.concat(
        races[["cycle", "office", "lean", "lean_then"]].assign(
            person=races[f"{side}_id"],
            side=sign,
            ahead=sign * races["ahead"],
            sitting=races["incumbency"] == sign,
        )
        for side, sign in (("dem", 1), ("rep", -1))
    ).reset_index()
    return runs[runs["person"] != ""].sort_values(["cycle", "race_id"])


def with_records(races: pd.DataFrame, past: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Congress and governors, with what the `past` says of their nominees, seats and holders."""
    last_id = (races["cycle"] - 2).astype(str) + races.index.str[4:]
    seat = past["seats"].reindex(last_id).set_axis(races.index)
    same_lines = (seat["lean_then"] - races["lean"]).abs() < SAME_LINES
    chance = races["office"].map(past["holders"]["holder_ran"])
    table = races.join(_records(nominee_runs(races), past["runs"], past["winners"])).assign(
        seat_record=seat["ahead"].where(same_lines),
        first_term=races["first_term"] & ~races["appointed"],
        holder_runs=chance.where(races["holder_undecided"], 1.0),
        seats=1,
    )
    return table.drop(columns=["holder_undecided", "dem_id", "rep_id", "lean_then", "ahead"])


def _records(now: pd.DataFrame, runs: pd.DataFrame, winners: pd.DataFrame) -> pd.DataFrame:
    sitting, others = now[now["sitting"]], now[~now["sitting"]]

    def last_run(nominees: pd.DataFrame, figure: str, *same: str) -> pd.DataFrame:
        past = runs.dropna(subset=figure)[["cycle", figure, *same]]
        return pd.merge_asof(
            nominees.drop(columns=figure), past, on="cycle", by=list(same),
            allow_exact_matches=False, tolerance=RECORD_YEARS,
        ).set_index("race_id")  # fmt: skip

    def for_their_sides(rows: pd.DataFrame) -> pd.Series:
        return (rows["side"] * rows["ahead"]).groupby("race_id").sum()

    moved = last_run(sitting.query("office == 'house'"), "lean_then", "person", "office")
    first_win = winners.groupby("person")["cycle"].min().reindex(others["person"])
    has_won = others["cycle"] > first_win.to_numpy()
    records = {
        "record": for_their_sides(last_run(sitting, "ahead", "person", "office")),
        "other_records": for_their_sides(last_run(others, "ahead", "person")),
        "redrawn": ((moved["lean"] - moved["lean_then"]).abs() / WHOLLY_REDRAWN).clip(upper=1),
        "experience": (others["side"] * has_won).groupby(others["race_id"]).sum(),
    }
    return pd.DataFrame(records)


def presidency(
    contests: pd.DataFrame, outcomes: pd.DataFrame, nominees: pd.DataFrame
) -> pd.DataFrame:
    """The places that choose electors. A district with no past result takes its state's."""
    table = contests.set_index("race_id")
    outcomes, nominees = outcomes.set_index(["cycle", "place"]), nominees.set_index("cycle")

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
        return dem.astype(int) - rep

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
        election_date=pd.to_datetime(table["cycle"].map(election_day)),
        last_votes=last_votes.where(table["district"] == 0, 0.0),
    )  # fmt: skip
    return table.rename(columns={"electors": "seats"}).dropna(subset="lean").drop(columns="place")


def race_features(races: pd.DataFrame, traits: pd.DataFrame, house_vote: pd.Series) -> pd.DataFrame:
    """Every office together. `actual`, the House vote `national` and the office's `own_national`
    vote are empty until the election. From here on, an odd year's `cycle` is the next year."""
    table = races.reindex(columns=races.columns.union([*TERMS, "own_national"], sort=False))
    table = table.sort_index().drop(columns=["known_on", "fte_race_id"], errors="ignore")
    table[TERMS] = table[TERMS].astype(float).fillna(0.0)
    # Until there are nominees, the holder's terms count by the chance that they run.
    runs = table["holder_runs"].fillna(1.0)
    table[["incumbency", "record"]] = table[["incumbency", "record"]].mul(runs, axis="index")
    cycle = table["cycle"] + table["cycle"] % 2
    national, midterm = cycle.map(house_vote), is_midterm(cycle)
    party = cycle.map({year: president_party(year) for year in cycle.unique()}).astype(int)
    make_up = traits.set_index("race_id").drop(columns="known_on").reindex(table.index)
    # No census was out before the oldest races.
    make_up = make_up.fillna(dict.fromkeys(make_up.select_dtypes("number"), 0.0))
    return table.join(make_up).assign(
        cycle=cycle,
        odd_year=table["cycle"] % 2 == 1,
        white_house=party,
        new_lines=table["new_lines"].eq(True),
        holder_runs=runs,
        national=national,
        own_national=table["own_national"].fillna(national),
        midterm=midterm,
        out_party=-party.where(midterm, 0),
        open=(1 - table["incumbency"].abs()).where(table["office"] != "president", 0.0),
        independent=(table["dem_side"] == "I").astype(int) - (table["rep_side"] == "I"),
        first_round=table["rule"] == "first_round",
    )
