import pandas as pd
import pytest

from ballotbook.intake.pollsters import reconcile
from ballotbook.paths import DATA


@pytest.mark.parametrize(
    "names",
    [
        ["Siena University", "Siena College", "Siena"],
        ["The New York Times/Siena University", "The New York Times/Siena College"],
        ["Marist University", "Marist College", "NBC/WSJ/Marist"],
        ["CNN/SSRS", "SSRS"],
        ["PPP (D)", "Public Policy Polling", "Daily Kos/PPP (D)"],
        ["Keating Research, Inc.", "Keating Research"],
        ["Beacon Research/Shaw & Company Research", "Beacon Research/Shaw & Co. Research"],
    ],
)
def test_one_firm_gets_one_name(names):
    assert reconcile(pd.Series(names)).nunique() == 1


def test_different_firms_stay_apart():
    names = [
        "Siena University", "The New York Times/Siena University", "Rasmussen Reports",
        "RMG Research", "YouGov", "YouGov Blue", "Beacon Research",
        "Beacon Research/Shaw & Company Research", "Impact Research",
        "Fabrizio Ward/Impact Research", "Fabrizio, Lee & Associates",
    ]  # fmt: skip
    assert reconcile(pd.Series(names)).is_unique


def test_a_reconciled_name_is_left_as_it_is():
    names = pd.read_csv(DATA / "corrections" / "pollsters.csv")["pollster"]
    assert reconcile(names).tolist() == names.tolist()


def test_a_missing_name_is_empty():
    assert reconcile(pd.Series([None, " "])).tolist() == ["", ""]
