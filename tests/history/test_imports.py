import subprocess
import sys

import pytest

SLOW = {"geopandas", "hypothesis", "openpyxl", "PIL", "rdata", "requests", "xarray"}
FORECAST = """
import sys
from ballotbook.cli import main
try:
    main()
finally:
    print(*sys.modules)
"""


@pytest.mark.parametrize("day", ["2026-11-02", "2027-01-01"])
def test_a_forecast_from_a_folder_imports_nothing_that_only_sources_need(day, tmp_path):
    arguments = ["forecast", "--as-of", day, "--sims", "1000", "--out", tmp_path / "out"]
    command = [sys.executable, "-c", FORECAST, *arguments]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "ballotbook.sources.download" in printed.split()
    assert not SLOW.intersection(printed.split())
