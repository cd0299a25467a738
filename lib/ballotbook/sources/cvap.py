"""The Census Bureau's citizen voting-age population (CVAP), a file for each state and vintage."""

import warnings

import pandas as pd
import rdata

from ballotbook.sources.cache import cached
from ballotbook.sources.catalogue import catalogue
from ballotbook.sources.download import fetch

COUNTS = {"cvap": "cvap", "cvap_black": "black", "cvap_hisp": "hispanic"}


@cached
def county_cvap() -> pd.DataFrame:
    """`vintage` is the last year of the survey's five."""
    return pd.concat(map(_read, catalogue()["cvap"].files), ignore_index=True)


def _read(path: str) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # about R classes that pandas does not need
        # Doña Ana County is in Latin-1, whatever its file declares.
        table = rdata.read_rds(
            fetch("cvap", path), default_encoding="latin1", force_default_encoding=True
        )
    return pd.DataFrame(
        {
            "vintage": int(path[-8:-4]),
            "state": path[:2],
            "fips": table["GEOID"].astype(str),
            "name": table["geoname"].astype(str),
        }
        | {name: table[column].astype(float) for column, name in COUNTS.items()}
    )
