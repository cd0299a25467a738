"""Make citizens.csv.gz again from the pinned files of `cvap`: python data/census/make.py"""

from pathlib import Path

import pandas as pd

from ballotbook.sources.download import fetch, pinned
from ballotbook.sources.r_files import LATIN_1, read_r

COUNTS = {"cvap": "cvap", "cvap_black": "black", "cvap_hisp": "hispanic"}


def citizens() -> pd.DataFrame:
    return pd.concat(map(one_file, pinned("cvap").files), ignore_index=True)


def one_file(path: str) -> pd.DataFrame:
    """A path is a state and a vintage, as in `AK/county_2009.rds`."""
    table = read_r(fetch("cvap", path), **LATIN_1)
    places = {
        "vintage": int(path[-8:-4]),
        "state": path[:2],
        "fips": table["GEOID"].astype(str),
        "name": table["geoname"].astype(str),
    }
    counts = {name: table[column].astype(float) for column, name in COUNTS.items()}
    return pd.DataFrame(places | counts)


if __name__ == "__main__":
    citizens().to_csv(
        Path(__file__).with_name("citizens.csv.gz"),
        index=False,
        float_format="%.12g",
        lineterminator="\n",
        compression={"method": "gzip", "mtime": 0},
    )
