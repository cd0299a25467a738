"""Pinned files in R's own formats."""

import warnings
from pathlib import Path
from typing import Any

# For files whose names are in Latin-1, whatever they declare.
LATIN_1 = {"default_encoding": "latin1", "force_default_encoding": True}


def read_r(path: Path, **options: Any) -> Any:
    """An .rds file's table, or an .rda file's tables by name. Dates are days from 1970."""
    import rdata  # noqa: PLC0415 (slow to import, and a forecast reads no source)

    with warnings.catch_warnings(action="ignore"):  # about R classes that pandas does not need
        return rdata.read_rds(path, **options)
