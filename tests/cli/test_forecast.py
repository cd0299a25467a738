import json

import pandas as pd
import pytest

from ballotbook.cli import main
from ballotbook.paths import DATA

HEADER = "race_id,pollster,end_date,dem_pct,rep_pct\n"
EVE = "--as-of", "2026-11-02"


def forecast(out, *arguments):
    main_or_exit(["forecast", "--sims", "500", "--out", str(out), *arguments])
    return pd.read_csv(out / "races.csv", index_col="race_id")


def main_or_exit(arguments):
    try:
        main(arguments)
    except SystemExit as stop:
        if stop.code:
            raise


@pytest.fixture(autouse=True)
def no_sources(monkeypatch, tmp_path, folder):
    monkeypatch.setenv("BALLOTBOOK_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("BALLOTBOOK_MIRROR", str(tmp_path / "empty"))


def test_every_column_that_is_written_is_in_the_dictionary(tmp_path):
    forecast(tmp_path / "out", *EVE)
    main_or_exit(["backtest", "--out", str(tmp_path / "out")])
    dictionary = pd.read_csv(DATA / "dictionary.csv").groupby("table")["column"].agg(set)
    for path in (tmp_path / "out").glob("*.csv"):
        assert set(pd.read_csv(path, nrows=1)) == dictionary[path.name], path.name


def test_the_draws_give_the_tables(tmp_path):
    races = forecast(tmp_path, "--as-of", "2026-10-22", "--seed", "7")
    draws = pd.read_parquet(tmp_path / "draws.parquet")
    assert (draws.mean() - races["dem_share"].dropna()).abs().max(skipna=False) < 1e-4
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (manifest["as_of"], manifest["seed"], len(draws)) == ("2026-10-22", 7, 500)


@pytest.mark.parametrize("race", ["2026-governor-CO", "2026-house-PA-07"])
def test_a_readers_poll_moves_its_race_and_is_reported(tmp_path, capsys, race):
    (tmp_path / "mine.csv").write_text(
        f"{HEADER}{race},Mine,2026-10-30,40,55\n{race},Old,2024-01-05,40,55"
    )
    before = forecast(tmp_path / "before", *EVE)
    after = forecast(tmp_path / "after", *EVE, "--polls", str(tmp_path / "mine.csv"))
    assert after.at[race, "dem_share"] < before.at[race, "dem_share"] - 0.005
    fates = pd.read_csv(tmp_path / "after" / "poll_rows.csv")
    assert fates["fate"].tolist() == ["used", "left out"]
    printed = capsys.readouterr().out
    assert f"{race}:" in printed and "Row 3 was left out" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--as-of", "2026-11-03"], "outside the campaign"),
        (["--as-of", "2025-10-01"], "2025-10-01 is outside the campaign"),
        (["--polls", "absent.csv"], "absent.csv"),
    ],
)
def test_a_mistake_gets_a_message_and_no_output(tmp_path, arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        forecast(tmp_path / "out", *arguments)
    assert not (tmp_path / "out").exists()


def test_2028_is_forecast_offline_with_the_presidency(tmp_path):
    races = forecast(tmp_path / "all")
    counts = {"house": 435, "president": 56, "senate": 36, "governor": 14}
    assert races["office"].value_counts().to_dict() == counts
    assert races["electors"].sum() == 538 and races["dem_candidate"].isna().all()
    assert (
        races.at["2027-governor-KY", "incumbency"]
        == 0
        < races.at["2028-senate-GA", "holder_runs"]
        < 1
    )
    chambers = pd.read_csv(tmp_path / "all" / "chambers.csv", index_col="office")
    assert chambers.filter(like="seats_mean").sum(axis=1).round().tolist() == [100, 50, 435, 538]
    dictionary = pd.read_csv(DATA / "dictionary.csv")
    for name, table in (("races", races), ("chambers", chambers)):
        assert set(table) <= set(dictionary["column"][dictionary["table"].str.startswith(name)])

    (tmp_path / "mine.csv").write_text(f"{HEADER}2028-president-PA,Mine,2026-12-30,52,40")
    options = ["--as-of", "2027-01-01", "--office", "president", "--polls", f"{tmp_path}/mine.csv"]
    alone = forecast(tmp_path / "alone", *options)
    assert len(alone) == 56
    assert alone.at["2028-president-PA", "dem_share"] > races.at["2028-president-PA", "dem_share"]
