"""Readers of the two sides' votes in counties and in House districts."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.store import cached

COUNTED_TWICE_IN_2022 = ["AR", "IA", "SC"]
PARTY_SIDES = {"DEMOCRAT": "dem", "REPUBLICAN": "rep"}
# The file of 2024 puts these among the minor candidates.
NAMED_SIDES = {"BERNIE SANDERS": "dem", "DAN OSBORN": "dem", "DR RAUL GARCIA": "rep"}
KANSAS_CITY = 29380
# The House elections held on a workbook's lines, and the Democrat's column for each presidential
# year; the Republican's is the next.
WORKBOOKS = {
    "pres_by_cd_lines_2006_2010": ((2008, 2010), {2008: 4}),
    "pres_by_cd_lines_2012_2014": ((2012, 2014), {2012: 4, 2008: 10}),
    "pres_by_cd_lines_2016": ((2016,), {2016: 4, 2012: 10}),
    "pres_by_cd_lines_2018": ((2018,), {2016: 10}),
    "pres_by_cd_lines_2020": ((2020,), {2020: 4, 2016: 10}),
    "pres_by_cd_lines_2022": ((2022,), {2020: 3}),
    "pres_by_cd_lines_2024": ((2024,), {2024: 3, 2020: 10}),
}


def read_later_senate() -> pd.DataFrame:
    """2022 and 2024 by county, in the layout of `county_counts.county_returns`."""
    rows = pd.concat([_senate_2022(), _senate_2024()], ignore_index=True).dropna(subset="code")
    return rows.assign(code=rows["code"].astype(int).astype(str).str.zfill(5))


def _senate_2022() -> pd.DataFrame:
    rows = pd.read_csv(fetch("bpr_senate_county_2022"))
    # In Illinois and Maryland the Democrat is in the independents' column.
    dem = rows["dem_votes"].where(rows["dem_votes"] > 0, rows["ind_votes"])
    times = 1 + rows["state"].isin(COUNTED_TWICE_IN_2022)
    return rows[["year", "state"]].assign(
        special=False, code=rows["fips"], dem=dem / times, rep=rows["rep_votes"] / times
    )


def _senate_2024() -> pd.DataFrame:
    rows = pd.read_csv(fetch("medsl_2024_senate_county"))
    rows = rows.assign(
        state=rows["state_po"],
        # Kansas City is given Laclede County's code.
        code=rows["county_fips"].mask(rows["county_name"] == "KANSAS CITY", KANSAS_CITY),
        side=rows["candidate"].map(NAMED_SIDES).fillna(rows["party_simplified"].map(PARTY_SIDES)),
    )
    places = ["year", "state", "special", "code"]
    return rows.pivot_table("votes", places, "side", aggfunc="sum").reset_index()


@cached
def read_district_votes() -> pd.DataFrame:
    """The two parties' `votes` for president at an `election`, on the `lines` of a House cycle."""
    tables = []
    for source, (cycles, columns) in WORKBOOKS.items():
        rows = pd.read_excel(fetch(source), sheet_name="Vote totals", header=None)
        tables += [
            _districts(rows[0], rows[[column, column + 1]]).assign(lines=cycle, election=election)
            for cycle in cycles
            for election, column in columns.items()
        ]
    table = pd.concat(tables)
    rows = pd.read_csv(fetch("electindex_district_president"))
    # This file has Missouri on a map that was not used, so it keeps the lines of 2024.
    newest = _districts(rows["code"], rows[["pres24_dem", "pres24_rep"]]).query("state != 'MO'")
    newest = pd.concat([newest, table.query("state == 'MO' and lines == election == 2024")])
    return pd.concat([table, newest.assign(lines=2026, election=2024)], ignore_index=True)


def _districts(names: pd.Series, sides: pd.DataFrame) -> pd.DataFrame:
    code = names.astype(str).str.replace("-AL", "-01").str.extract(r"^([A-Z]{2})-(\d\d)$")
    votes = sides.apply(pd.to_numeric, errors="coerce").sum(axis="columns", skipna=False)
    table = pd.DataFrame({"state": code[0], "district": code[1], "votes": votes}).dropna()
    return table[table["votes"] > 0].astype({"district": int})
