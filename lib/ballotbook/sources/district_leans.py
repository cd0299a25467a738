"""Presidential votes by district, from The Downballot (once Daily Kos Elections)."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.store import cached

# A workbook's sheet, the House elections held on its lines, and the Democrat's column for each
# presidential year; the Republican's is the next. Where two give a figure, the first is used.
WORKBOOKS = {
    "pres_by_cd_lines_2006_2010": ("Results", (2006, 2008, 2010), {2008: 3, 2004: 5, 2000: 7}),
    "pres_by_cd_lines_2012_2014": ("Results", (2012, 2014), {2012: 3, 2008: 5}),
    "pres_by_cd_lines_2012_pres_2008": ("Results", (2012, 2014), {2008: 3}),
    "pres_by_cd_lines_2016": ("Results", (2016,), {2016: 3, 2012: 5, 2008: 7}),
    "pres_by_cd_lines_2018": ("Results", (2018,), {2016: 3, 2012: 5}),
    "pres_by_cd_lines_2020": ("Results", (2020,), {2020: 3, 2016: 5, 2012: 7}),
    "pres_by_cd_lines_2022": ("Vote totals", (2022,), {2020: 3}),
    "pres_by_cd_lines_2024": ("Vote totals", (2024,), {2024: 3, 2020: 10}),
}


@cached
def read_district_leans() -> pd.DataFrame:
    """`race_id, cycle, election, dem_share`: two-party shares on the lines of each House race."""
    tables = []
    for source, (sheet, cycles, columns) in WORKBOOKS.items():
        rows = pd.read_excel(fetch(source), sheet_name=sheet, header=None)
        tables += [
            _shares(rows[0], rows[column], rows[column + 1], cycle, election)
            for cycle in cycles
            for election, column in columns.items()
        ]
    # The workbooks lack 2012 in Florida, whose lines were the same from 2016 to 2020.
    rows = pd.read_csv(fetch("pres_by_cd_lines_2020_shares"))
    rows = rows[rows["district"].str.startswith("FL")]
    tables += [
        _shares(rows["district"], rows["obama_2012"], rows["romney_2012"], cycle, 2012)
        for cycle in (2016, 2018, 2020)
    ]
    table = pd.concat(tables).dropna().drop_duplicates(["race_id", "election"])
    years_before = table["cycle"] - table["election"]
    return table[years_before.between(0, 8)].reset_index(drop=True)


def _shares(
    district: pd.Series, dem: pd.Series, rep: pd.Series, cycle: int, election: int
) -> pd.DataFrame:
    code = district.astype(str).str.replace("-AL", "-01").str.extract(r"^([A-Z]{2}-\d\d)$")[0]
    dem, rep = (pd.to_numeric(votes, errors="coerce") for votes in (dem, rep))
    table = pd.DataFrame({"race_id": f"{cycle}-house-" + code, "dem_share": dem / (dem + rep)})
    return table.assign(cycle=cycle, election=election)
