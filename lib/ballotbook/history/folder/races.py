"""The races that a cycle's folder describes on a day, in the layout of past races."""

import difflib
from datetime import date

import numpy as np
import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.history.days import election_dates
from ballotbook.history.folder.files import (
    folder_electors,
    own_places,
    own_states,
    places_of,
    read_file,
)
from ballotbook.history.folder.lines import redrawn_states
from ballotbook.history.folder.news import CAUCUSES, FIELDS, RULES, SPELLINGS, news_by
from ballotbook.history.names import name_likeness, same_person, surname
from ballotbook.settings import NOMINEE_KEYS, cycle_setting
from ballotbook.store import remembered
from ballotbook.uploads.table import UserTable

ODD_YEAR_STATES = {1: ("NJ", "VA"), 3: ("KY", "LA", "MS")}  # by the year of a president's term
TEXTS = [
    "dem_candidate", "rep_candidate", "ind_candidate", "incumbent", "incumbent_party",
    "incumbent_running", "incumbent_status",
]  # fmt: skip


def folder_races(cycle: int, day: date | None = None) -> pd.DataFrame:
    """Those of the cycle's `offices`. With no `day`, as they stand after all the news."""
    table = whole_ballot(cycle, day)
    return table[table["office"].isin(cycle_setting(cycle, "offices"))].reset_index(drop=True)


@remembered
def whole_ballot(cycle: int, day: date | None = None) -> pd.DataFrame:
    """As in past years, a race's `cycle` is the year in which it is held, even an odd one."""
    facts = _with_news(_listed(cycle), cycle, day)
    year = facts["race_id"].str[:4].astype(int)
    table = facts[["race_id", "office", "state", "district", "special", "rule"]].assign(
        cycle=year,
        election_date=facts["election_date"].fillna(election_dates(year)),
        new_lines=(facts["office"] == "house") & facts["state"].isin(redrawn_states(cycle, day)),
        folder_votes=facts["votes"],
    )
    _refuse(table, table["election_date"].dt.year != year, "has an election_date in another year")
    sides = _sides(facts)
    return table.join([sides, _holders(facts, sides["contested"])])


def folder_nominees(cycle: int, day: date | None = None) -> dict[str, str]:
    """For president: `dem_candidate`, `rep_candidate`, `dem_home` and `rep_home`, or blanks."""
    news = news_by(cycle, day)
    news = news[news["race_id"] == f"{cycle}-president-US"]
    dated = dict(zip(news["field"], news["value"], strict=True))
    return dict.fromkeys(NOMINEE_KEYS, "") | cycle_setting(cycle, "nominees", {}) | dated


def folder_seats_not_up(cycle: int, day: date | None = None) -> pd.DataFrame:
    """The `office`, `state` and `caucus` of each who stays. A vacancy puts a seat on the ballot."""
    table = read_file(cycle, "seats_not_up.csv", "office state caucus")
    offices = {office: office for office in ("senate", "governor")}
    seats = pd.DataFrame(
        {
            "office": table.choices("office", offices, "senate or governor"),
            "state": own_states(table),
            "caucus": table.choices("caucus", CAUCUSES, "D, R or O"),
        }
    )
    for row, vacancy in news_by(cycle, day).query("field == 'vacancy'").iterrows():
        _, office, state, *_ = vacancy["race_id"].split("-")
        held = seats.index[(seats == [office, state, vacancy["value"]]).all(axis="columns")]
        if held.empty:
            raise BallotBookError(
                f"data/{cycle}/news.csv, row {row}: seats_not_up.csv has no {office} seat in "
                f"{state} of the caucus {vacancy['value']} that could fall vacant."
            )
        seats = seats.drop(held[0])
    return seats.assign(cycle=cycle).reset_index(drop=True)


def every_race(cycle: int) -> list[str]:
    """All that a poll or a rating may name. An odd year's governor may since have been moved
    among the seats that are not up."""
    return sorted({*whole_ballot(cycle)["race_id"], *_odd_year_governors(cycle)})


@remembered
def _listed(cycle: int) -> pd.DataFrame:
    """By race id, the facts that news can change, as the lists of races give them."""
    statewide = read_file(cycle, "races.csv", "race_id state dem_candidate rep_candidate rule")
    house = read_file(
        cycle, "house_districts.csv", "race_id state dem_candidate rep_candidate contest", SPELLINGS
    )
    statewide.refuse(statewide.text("contest") != "", "contest", "is for House districts only")
    parts = [
        _facts(statewide, cycle, ("senate", "governor"), "rule").assign(
            special=statewide.flag("special")
        ),
        _facts(house, cycle, ("house",), "contest", "votes").assign(special=False),
    ]
    parts[1]["rule"] = _house_rules(cycle, parts[1]["state"])
    if "president" in cycle_setting(cycle, "offices"):
        places = folder_electors(cycle).drop(columns="electors")
        parts.append(places.assign(special=False, rule="plurality"))
    table = pd.concat(parts).fillna(dict.fromkeys(TEXTS, "") | {"contest": "dem_v_rep"})
    return table.set_index("race_id")


def _facts(table: UserTable, cycle: int, offices: tuple[str, ...], *more: str) -> pd.DataFrame:
    places = own_places(table, cycle)
    table.refuse(~places["office"].isin(offices), "race_id", "belongs in another file")
    table.refuse(table.text("known_on") != "", "known_on", "is not read here: use news.csv")
    fields = [*TEXTS, "election_date", *more]
    for heading in table.cells.columns.difference(fields):
        for near in difflib.get_close_matches(heading, fields, n=1, cutoff=0.9):
            raise BallotBookError(f"{table.path} has a column {heading}: did you mean {near}?")
    return places.assign(**{field: FIELDS[field][0](table, field) for field in fields})


def _house_rules(cycle: int, states: pd.Series) -> pd.Series:
    rules = cycle_setting(cycle, "house_rules", {})
    for state, rule in rules.items():
        if rule not in RULES:
            raise BallotBookError(
                f"data/{cycle}/cycle.toml gives {state} the voting rule {rule!r}, which is not "
                f"one of {', '.join(RULES)}."
            )
    return states.map({state: RULES[rule] for state, rule in rules.items()}).fillna("plurality")


def _with_news(listed: pd.DataFrame, cycle: int, day: date | None) -> pd.DataFrame:
    facts = listed.copy()
    moved_off = _odd_year_governors(cycle) - {*listed.index}
    for row, _, race, field, value, *_ in news_by(cycle, day).itertuples():
        if "president" in race or race in moved_off:
            continue
        if fault := _contradiction(listed, facts, race, field, value):
            raise BallotBookError(f"data/{cycle}/news.csv, row {row}: {race} {fault}.")
        if field == "vacancy":
            facts = pd.concat([facts, _vacant_seat(cycle, race, value)])
        elif field in facts:
            facts.at[race, field] = value
        if field == "incumbent":  # What the last holder meant to do says nothing of the new one.
            facts.loc[race, ["incumbent_running", "incumbent_status"]] = "", "appointed"
        elif field.endswith("candidate") and same_person(value, facts.at[race, "incumbent"]):
            facts.at[race, "incumbent_running"] = "yes"
    for side in ("dem_candidate", "rep_candidate"):
        facts.loc[facts["office"] == "president", side] = folder_nominees(cycle, day)[side]
    return facts.reset_index()


def _contradiction(
    listed: pd.DataFrame, facts: pd.DataFrame, race: str, field: str, value: str
) -> str:
    """Why a row of news cannot stand beside the `facts` of its day, if it cannot."""
    if field == "vacancy" or race not in facts.index:
        if (race in facts.index) == (field == "vacancy"):
            return f"is {'already' if race in facts.index else 'not'} on the ballot that day"
        return ""
    holder, party, said = facts.loc[race, ["incumbent", "incumbent_party", "incumbent_running"]]
    undated = listed["incumbent_running"].get(race, "")
    if field == "incumbent_running" and undated not in ("", value):
        return f"has incumbent_running `{undated}` in its list of races: remove one of the two"
    if field == "incumbent_party" and value == "I":
        return "keeps the side, D or R, that an independent holder takes"
    if field.endswith("candidate") and name_likeness(holder, value) and ";" not in value:
        if not same_person(value, holder) and not said:
            return f"is held by {holder}: say in incumbent_running whether that is {value}"
        if same_person(value, holder) and party == {"dem": "R", "rep": "D"}.get(field[:3]):
            return f"is held by {holder} for the other party: give their new incumbent_party first"
    return ""


def _odd_year_governors(cycle: int) -> set[str]:
    return {f"{cycle - 1}-governor-{state}" for state in ODD_YEAR_STATES[(cycle - 1) % 4]}


def _vacant_seat(cycle: int, race: str, caucus: str) -> pd.DataFrame:
    seat = places_of(pd.Series([race])).assign(**dict.fromkeys(TEXTS, ""))
    return seat.assign(
        incumbent_party=caucus.replace("O", "I"),
        special=True,
        contest="dem_v_rep",
        rule=_house_rules(cycle, seat["state"]),
    ).set_index("race_id")


def _sides(facts: pd.DataFrame) -> pd.DataFrame:
    """A named independent takes the Democrats' side, or the Republicans' by sitting for a district.

    Statewide, a Democrat who also runs is the third candidate.
    """
    dems, reps, independent = (facts[f"{side}_candidate"] for side in ("dem", "rep", "ind"))
    is_house, two_sided = facts["office"] == "house", facts["contest"] == "dem_v_rep"
    for_rep = is_house & (facts["incumbent_party"] == "I")
    for_dem = (independent != "") & two_sided & ~for_rep
    contested = two_sided | for_rep
    unclear = ~contested & ((dems == "") == (reps == ""))
    _refuse(facts, unclear, "is unfought, so needs the candidates of one party named, and no other")
    return pd.DataFrame(
        {
            "contested": contested,
            "certain_party": np.select([contested, dems != ""], ["", "D"], "R"),
            "dem_side": np.where(for_dem, "I", "D"),
            "rep_side": np.where(for_rep, "I", "R"),
            "dem_candidate": independent.where(for_dem, dems),
            "rep_candidate": independent.where(for_rep, reps),
            "third_candidate": dems.where(for_dem & ~is_house, ""),
        }
    )


def _holders(facts: pd.DataFrame, contested: pd.Series) -> pd.DataFrame:
    """A holder counts until they retire or their side names somebody else."""
    holder, party, said = facts["incumbent"], facts["incumbent_party"], facts["incumbent_running"]
    is_house = facts["office"] == "house"
    nominees = facts["dem_candidate"].where(party == "D", facts["rep_candidate"])
    independent = facts["ind_candidate"]
    leads_as_independent = (independent != "") & (independent.map(surname) == holder.map(surname))
    nominees = nominees.mask((party == "I") | leads_as_independent, independent)
    is_named = [
        name_likeness(name, listed) > 0 for name, listed in zip(holder, nominees, strict=True)
    ]
    runs = (holder != "") & (said != "no") & ((nominees == "") | np.array(is_named))
    sign = party.map({"D": 1, "R": -1}).mask(is_house & (party == "I"), -1)
    _refuse(facts, runs & sign.isna(), "needs as incumbent_party the side, D or R, that they take")
    displaced = runs & (party == "D") & (independent != "") & ~leads_as_independent
    _refuse(facts, displaced & contested, "has a Democrat running again, so no independent leads")
    _refuse(facts, (said == "yes") & (holder == ""), "has an incumbent running, but names none")
    return pd.DataFrame(
        {
            "incumbent": holder.where(runs, ""),
            "incumbency": sign.where(runs, 0).astype(int),
            "appointed": runs & ~is_house & (facts["incumbent_status"].str.lower() != "elected"),
            "holder_undecided": runs & contested & (nominees == "") & (said == ""),
            "retired": holder.where(said == "no", ""),
        }
    )


def _refuse(races: pd.DataFrame, wrong: pd.Series, cause: str) -> None:
    for race in races.loc[wrong, "race_id"]:
        year = int(race[:4])
        raise BallotBookError(f"In data/{year + year % 2}/, {race} {cause}.")
