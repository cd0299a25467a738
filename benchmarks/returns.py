"""Time `score` on a million synthetic rows of Texas's precincts: `python benchmarks/returns.py`.

The files have the MIT Election Lab's 24 columns. In one, as in real ones, most rows are of other
offices. In the other every row counts, and each total stands beside its parts.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 1_000_000
BALLOTBOOK = Path(sys.executable).with_name("ballotbook")
MODES = {"ELECTION DAY": 0.35, "EARLY": 0.55, "ABSENTEE": 0.1, "TOTAL": 1.0}
OURS = ["US PRESIDENT", "US HOUSE"]
CANDIDATES = pd.DataFrame(
    {
        "candidate": ["ADA B ALDER", "REX ROWAN", "LIV LARCH", "JOSÉ O’AKLEY", "UNDERVOTES"],
        "party_detailed": ["DEMOCRAT", "REPUBLICAN", "LIBERTARIAN", "GREEN", ""],
        "part": [0.44, 0.53, 0.015, 0.005, 0.01],
    }
)
CONSTANT = {
    "dataverse": "PRESIDENT", "year": 2028, "stage": "GEN", "state": "TEXAS", "special": "FALSE",
    "writein": "FALSE", "state_po": "TX", "state_fips": 48, "state_cen": 74, "state_ic": 49,
    "date": "2028-11-07", "magnitude": 1,
}  # fmt: skip


def precinct_file(path, forecast, other_offices):
    rng, counties = np.random.default_rng(0), pd.read_csv(forecast / "counties.csv")
    counties = counties.query("state == 'TX'")
    offices = pd.DataFrame({"office": [*OURS, *(f"JUDGE {n}" for n in range(other_offices))]})
    wanted = ROWS / (len(offices) * len(MODES) * len(CANDIDATES))
    each = np.ceil(counties["ballots"] / counties["ballots"].sum() * wanted).astype(int)
    places = counties.assign(size=counties["ballots"] / each).loc[counties.index.repeat(each)]
    places = places.assign(
        precinct=[f"PRECINCT {n:05}" for n in range(len(places))],
        district=1 + (38 * places["size"].cumsum() / (places["size"].sum() + 1)).astype(int),
        county_name=places["name"].str.upper().str.removesuffix(" COUNTY"),
        county_fips=places["fips"],
    )
    rows = places.merge(offices, "cross").merge(CANDIDATES, "cross")
    votes = {mode: rng.poisson(rows["size"] * rows["part"] * MODES[mode]) for mode in [*MODES][:-1]}
    votes["TOTAL"] = sum(votes.values())
    rows = pd.concat(rows.assign(mode=mode, votes=votes[mode]) for mode in MODES).sort_index()
    rows["district"] = rows["district"].astype(str).where(rows["office"] == "US HOUSE", "STATEWIDE")
    rows = rows[
        [
            "precinct",
            "office",
            "party_detailed",
            "mode",
            "votes",
            "county_name",
            "county_fips",
            "candidate",
            "district",
        ]
    ]
    rows.assign(
        party_simplified=rows["party_detailed"],
        jurisdiction_name=rows["county_name"],
        jurisdiction_fips=rows["county_fips"],
        **CONSTANT,
    ).to_csv(path, index=False)
    return len(rows)


def main(home):
    forecast, returns, card = home / "forecast", home / "returns.csv", home / "card"
    command = [BALLOTBOOK, "forecast", "--as-of", "2027-01-01", "--out", forecast]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    for other_offices in (8, 0):
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as maker:
            rows = maker.submit(precinct_file, returns, forecast, other_offices).result()
        start = time.perf_counter()
        command = [BALLOTBOOK, "score", returns, "--forecast", forecast, "--out", card]
        _, failed, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - start
        if failed or set(pd.read_csv(card / "accounts.csv")["status"]) != {"final"}:
            sys.exit("The returns were not all scored as final.")
        print(
            f"{rows:,} rows, {returns.stat().st_size / 1e6:.0f} MB, {other_offices} other offices: "
            f"{seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of processor time, "
            f"{usage.ru_maxrss / 1e6:.2f} GB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
