"""A table with a row for each poll, whether a cycle's own or a user's."""

import re

import pandas as pd

from ballotbook.history.days import middle
from ballotbook.history.names import name_words
from ballotbook.intake.layout import with_sponsor
from ballotbook.intake.nominees import NO_ROOM_FOR_OTHERS, name_likeness
from ballotbook.uploads.places import state_codes
from ballotbook.uploads.results import two_sides
from ballotbook.uploads.table import UserTable, converted
from ballotbook.uploads.values import counts, decimals, fieldwork, known_races, parties

LAYOUTS = ["race_id end_date dem_pct rep_pct", "race_id end_date ind_pct rep_pct"]
ALIASES = {
    **dict.fromkeys(["race", "raceid"], "race_id"),
    **dict.fromkeys(["start", "startdate"], "start_date"),
    **dict.fromkeys(["end", "enddate", "date_s_administered", "dates_administered"], "end_date"),
    **dict.fromkeys(["dates", "field_dates"], "end_date"),
    **dict.fromkeys(["sample", "n", "samplesize"], "sample_size"),
    "dempct": "dem_pct", "reppct": "rep_pct", "indpct": "ind_pct",
    "dropreason": "drop_reason",
}  # fmt: skip
POPULATIONS = {
    "": "", "v": "", "lv": "lv", "likely": "lv", "likely voters": "lv", "rv": "rv",
    "registered": "rv", "registered voters": "rv", "a": "a", "adults": "a",
}  # fmt: skip
FACTS = [
    "race_id", "office", "state", "contested", "rule", "dem_side", "rep_side", "dem_candidate",
    "rep_candidate", "third_candidate",
]  # fmt: skip
# Rounding can take a poll's shares a little over 100.
LARGEST_TOTAL = 101.5


def pollable(races: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """The cycle's races, with the national ones that only polls have."""
    races = races.loc[races["race_id"].str.startswith((str(cycle), str(cycle - 1))), FACTS]
    offices = ["generic", *({"president"} & set(races["office"]))]
    nation = pd.DataFrame({"office": offices}).assign(
        race_id=lambda table: f"{cycle}-" + table["office"] + "-US",
        state="US", contested=True, rule="plurality", dem_side="D", rep_side="R",
    )  # fmt: skip
    names = ["dem_candidate", "rep_candidate", "third_candidate"]
    nominees = races[races["office"] == "president"].groupby("office")[names].first()
    table = pd.concat([races, nation.join(nominees, on="office")]).drop_duplicates("race_id")
    return table.fillna(dict.fromkeys(names, "")).assign(cycle=cycle).reset_index(drop=True)


def typed_polls(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """The rows that are sound, with their race's facts. `races` are from `pollable`."""
    leave_out_flagged(table)
    table, cycle = table.sound(), races["cycle"].iloc[0]
    typed = table.text("race_id")
    short = typed.str.fullmatch(rf"(?i)({cycle}.)?generic(.ballot)?") | (not table.has("race_id"))
    ids = known_races(table, races["race_id"], typed.mask(short, f"{cycle}-generic-US")).dropna()
    table = table.sound()
    rows = races.set_index("race_id", drop=False).loc[ids].set_axis(ids.index)
    state, office = table.text("state"), table.text("office").str.lower()
    elsewhere = state_codes(state).fillna(state.str.upper().where(state.str.len() == 2))
    table.refuse(elsewhere.notna() & (elsewhere != rows["state"]), "state", "is not race_id's")
    other_office = office.isin(races["office"]) & (office != rows["office"])
    table.refuse(other_office & (rows["office"] != "generic"), "office", "is not race_id's")
    rows = rows.join(_shares(table, rows)).join(poll_details(table, cycle))
    return with_sponsor(rows.loc[table.sound().cells.index])


def leave_out_flagged(table: UserTable) -> None:
    """Columns by which a row says that it is no poll of November's electorate."""
    reason, stage = table.text("drop_reason"), table.text("stage")
    table.leave_out(reason != "", "it has a drop_reason", reason)
    general = stage.str.rstrip(".").str.fullmatch(r"(?i)|gen(eral)?( election)?|jungle primary")
    table.leave_out(~general, "it is of another stage of the election", stage)
    group = table.text("subpopulation", "subgroup")
    group = group.mask(group.str.fullmatch(r"(?i)all( \w+)?|total|overall|full( sample)?"), "")
    full = table.text("population_full", "population")
    group = group.where(group != "", full.where(full.str.fullmatch(r"(?i)(lv|rv|a|v)-\w+"), ""))
    table.leave_out(group != "", "it is of a subgroup", group)
    table.leave_out(table.sound().flag("hypothetical"), "it is marked hypothetical")


def poll_details(table: UserTable, cycle: int) -> pd.DataFrame:
    """All but the race and the shares. `800 (LV)` gives a population, and `(R)` a sponsor."""
    days = fieldwork(table, cycle + 1)
    kinds = "|".join(filter(None, POPULATIONS))
    sample = table.text("sample_size").str.extract(rf"(?i)^[~≈]?(.*?) ?(?:\(?({kinds})\)?)?$")
    size = counts(table, "sample_size", sample[0].fillna("").str.strip("–—?"))
    table.refuse(size == 0, "sample_size", "is no sample: leave it blank if it is not known")
    population = table.choices("population", POPULATIONS, "lv, rv, a or blank")
    beside_size = sample[1].fillna("").str.lower().map(POPULATIONS)
    clash = (population != beside_size) & (population != "") & (beside_size != "")
    table.refuse(clash, "population", "is not the one in sample_size")
    pollster = table.text("display_name", "pollster", "poll_source")
    partisan = table.text("partisan")
    sponsor = parties(partisan.str.replace(r",.*", "", regex=True))
    unsponsored = partisan.str.fullmatch("(?i)|no|false|nonpartisan|wfp|lib|oth|gre")
    table.refuse(sponsor.isna() & ~unsponsored, "partisan", "is not D, R, I or blank")
    marks = converted(pollster, _party_marks)
    return days.assign(
        field_date=middle(days["start_date"].fillna(days["end_date"]), days["end_date"]),
        pollster=pollster,
        sample_size=size,
        population=population.where(population != "", beside_size),
        sponsor=sponsor.mask(unsponsored, "").where(partisan != "", marks),
    )


def _party_marks(pollster: str) -> str:
    """A pair of firms, one from each party, has two marks, and so no sponsor."""
    marks = re.findall(r"\(([DRI])(?:EM|EP|ND)?(?: ?[-–][^)]*)?\)", pollster.upper())
    return "".join(sorted(set(marks)))


def _shares(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """The shares of the race's two sides, and the names under which the row gives them."""
    given = pd.DataFrame({side: decimals(table, f"{side}_pct") for side in ("dem", "rep", "ind")})
    for side, pct in given.items():
        table.refuse((pct < 0) | (pct > 100), f"{side}_pct", "is not between 0 and 100")
    total = given.sum(axis="columns")
    cause = "takes the total over 100"
    table.refuse(total > LARGEST_TOTAL, "rep_pct", cause, total.map(", to {:g}".format))
    as_fractions = (total > 0) & (total <= LARGEST_TOTAL / 100)
    table.refuse(as_fractions, "rep_pct", "looks like a fraction: write 48 or 48% for 0.48")
    sides, independent = two_sides(given, races), table.text("ind_candidate")
    three_way = races["third_candidate"] != ""
    shares = pd.DataFrame({"third_pct": given["dem"].where(three_way)})
    for side in ("dem", "rep"):
        # A name says which column is the independent's, better than the figures can.
        named, nominee = table.text(f"{side}_candidate"), races[f"{side}_candidate"]
        stands_in = races[f"{side}_side"] == "I"
        pct = sides[side].mask(stands_in & _alike(named, nominee), given[side])
        pct = pct.mask(stands_in & _alike(independent, nominee), given["ind"])
        unclear = pct.isna() & given[side].notna() & given["ind"].notna()
        table.refuse(unclear, "ind_pct", f"or {side}_pct could be the independent's: clear one")
        absent = races["contested"] & ~(pct >= 1)
        table.refuse(absent, f"{side}_pct", "is blank or under 1, and a poll needs both sides")
        shares[f"{side}_pct"] = pct
        shares[f"{side}_named"] = named.mask(stands_in & (pct == given["ind"]), independent)
    shares["lacks_independent"] = three_way & given["ind"].isna()
    return shares


def _alike(names: pd.Series, nominees: pd.Series) -> pd.Series:
    pairs = zip(names.to_numpy(), nominees.to_numpy(), strict=True)
    alike = [name != "" and name_likeness(name, nominee) > 0 for name, nominee in pairs]
    return pd.Series(alike, index=names.index, dtype=bool)


def leave_out_other_matchups(table: UserTable, rows: pd.DataFrame) -> None:
    """Of `typed_polls`, those that are not of the whole of each side of a contested race."""
    table.leave_out(~rows["contested"], "only one party can win the race", rows["race_id"])
    table.leave_out(rows["lacks_independent"], "a three-way race needs ind_pct", rows["race_id"])
    total = rows["dem_pct"] + rows["rep_pct"]
    for side in ("dem", "rep"):
        named, nominees = rows[f"{side}_named"], rows[f"{side}_candidate"]
        strangers = (named != "") & (nominees != "") & ~_alike(named, nominees)
        table.leave_out(strangers, "its candidates are not the nominees", "ours is " + nominees)
        several = nominees.str.contains(";")
        missing = pd.Series(
            [
                any(name_words(one)[-1] not in name_words(name) for one in listed.split(";"))
                for name, listed in zip(named[several], nominees[several], strict=True)
            ],
            index=rows.index[several],
            dtype=bool,
        )
        # With no names to go by, a total this far short of the usual shows that some are missing.
        short = total < (named != "").map({True: NO_ROOM_FOR_OTHERS, False: 75})
        cause = "it gives only some of a side's candidates: add them up"
        table.leave_out(missing & short[several], cause, nominees)
