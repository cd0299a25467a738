"""Time `ballotbook win-number` on generated files in Ohio's layout, and delete them afterwards.

    python benchmarks/voter_file.py 1000000 10000000

Needs Linux or macOS, and 0.7 GB of temporary disk for each million voters.
"""

import argparse
import os
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ballotbook.voters.synthetic import election_dates, make_voters

HEADINGS = """
SOS_VOTERID COUNTY_NUMBER COUNTY_ID LAST_NAME FIRST_NAME MIDDLE_NAME SUFFIX DATE_OF_BIRTH
REGISTRATION_DATE VOTER_STATUS PARTY_AFFILIATION RESIDENTIAL_ADDRESS1 RESIDENTIAL_SECONDARY_ADDR
RESIDENTIAL_CITY RESIDENTIAL_STATE RESIDENTIAL_ZIP RESIDENTIAL_ZIP_PLUS4 RESIDENTIAL_COUNTRY
RESIDENTIAL_POSTALCODE MAILING_ADDRESS1 MAILING_SECONDARY_ADDRESS MAILING_CITY MAILING_STATE
MAILING_ZIP MAILING_ZIP_PLUS4 MAILING_COUNTRY MAILING_POSTAL_CODE CAREER_CENTER CITY
CITY_SCHOOL_DISTRICT COUNTY_COURT_DISTRICT CONGRESSIONAL_DISTRICT COURT_OF_APPEALS
EDU_SERVICE_CENTER_DISTRICT EXEMPTED_VILL_SCHOOL_DISTRICT LIBRARY LOCAL_SCHOOL_DISTRICT
MUNICIPAL_COURT_DISTRICT PRECINCT_NAME PRECINCT_CODE STATE_BOARD_OF_EDUCATION
STATE_REPRESENTATIVE_DISTRICT STATE_SENATE_DISTRICT TOWNSHIP VILLAGE WARD
""".split()  # noqa: SIM905
FILLED = ("NAME", "ADDRESS1", "CITY", "CENTER", "SCHOOL_DISTRICT")
FILES, BATCH, WARDS = 4, 125_000, 4000
STATEWIDE = election_dates(2000)
# As in the real files, about half of some 90 election columns concern only a few precincts.
SPECIALS = [date(y, 2, 7) + timedelta(weeks=w) for y in range(2001, 2026) for w in (0, 26)]


def ohio_rows(size: int, first_id: int) -> pa.Table:
    voters = make_voters(size, STATEWIDE + SPECIALS, WARDS, first_id=first_id)
    ward = voters["ward"].astype(int).to_numpy()
    columns = {
        name: pa.repeat("SYNTHETIC TEXT" if name.endswith(FILLED) else "", size)
        for name in HEADINGS
    }
    # Scrambled, so that the file does not come sorted by id.
    ids = (voters["voter_id"].astype(int) * 7_654_321 % 10**10).astype(str).str.zfill(10)
    columns |= {
        "SOS_VOTERID": "OH" + ids,
        "COUNTY_NUMBER": np.char.zfill((ward % 88 + 1).astype(str), 2),
        "DATE_OF_BIRTH": voters["birth_date"],
        "REGISTRATION_DATE": voters["registration_date"],
        "VOTER_STATUS": pa.repeat("ACTIVE", size),
        "PRECINCT_CODE": voters["precinct"],
        "STATE_REPRESENTATIVE_DISTRICT": np.char.zfill((ward % 99 + 1).astype(str), 2),
    }
    for number, day in enumerate(sorted(STATEWIDE + SPECIALS)):
        label = "SPECIAL" if day in SPECIALS else "GENERAL" if day.month == 11 else "PRIMARY"
        held = ward % 20 == number % 20 if day in SPECIALS else True
        voted = voters[str(day)].to_numpy() & held
        columns[f"{label}-{day:%m/%d/%Y}"] = pc.if_else(voted, "X", "")
    return pa.table(columns)


def generate(size: int, folder: Path) -> list[Path]:
    for number, start in enumerate(range(0, size, BATCH)):
        with (folder / f"SWVF_{number % FILES}.txt").open("ab") as file:
            options = pyarrow.csv.WriteOptions(include_header=number < FILES)
            pyarrow.csv.write_csv(ohio_rows(min(BATCH, size - start), start), file, options)
    return sorted(folder.glob("SWVF_*"))


def measure(size: int) -> str:
    with tempfile.TemporaryDirectory(prefix="voter-benchmark-") as folder:
        files = generate(size, Path(folder))
        command = [sys.executable, "-c", "from ballotbook.cli import main; main()", "win-number"]
        command += [*map(str, files), "--election", "2026-11-03", "--out", f"{folder}/out"]
        command += ["--by", "STATE_REPRESENTATIVE_DISTRICT"]
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        start = time.perf_counter()
        process = os.posix_spawn(sys.executable, command, os.environ, file_actions=quiet)
        _, status, usage = os.wait4(process, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"win-number failed on {size:,} voters.")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return (
            f"{size:,} voters, {sum(file.stat().st_size for file in files) / 1e9:.1f} GB of text: "
            f"{seconds:.0f} s elapsed, {usage.ru_utime + usage.ru_stime:.0f} s of processor time, "
            f"{peak / 1e9:.2f} GB of memory at most; load average {os.getloadavg()[0]:.1f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("voters", type=int, nargs="*", default=[1_000_000])
    for voters in parser.parse_args().voters:
        print(measure(voters), flush=True)
