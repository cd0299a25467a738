import re
from contextlib import chdir
from urllib.parse import unquote

import pandas as pd
from book.campaign import DAY, campaign

from ballotbook.book import downloads
from ballotbook.book.downloads import DICTIONARY, folder_credits, peer_scores, pinned, repairs
from ballotbook.calendar import live_cycle
from ballotbook.election.run import run
from ballotbook.paths import DATA
from ballotbook.publish import edition
from ballotbook.publish.tables import backtest_tables
from ballotbook.sources.download import catalogue


def test_every_shipped_input_is_credited():
    for folder in DATA.glob("[0-9][0-9][0-9][0-9]"):
        credited = {"credits.csv", *pd.read_csv(folder / "credits.csv")["file"]}
        held = {path.name for path in folder.glob("*.csv")}
        assert {name for name in credited if name.endswith(".csv")} <= held
        # The live cycle's results need a credit only once it is closed.
        late = {"results.csv", "ballots.csv", "winners.csv"}
        assert held - credited <= (late if folder.name == str(live_cycle()) else set())
    # A table that the project works out for itself comes from no repository.
    assert folder_credits().drop(columns="Pinned copy").notna().all(axis=None)


def test_a_data_set_is_listed_with_its_repository_and_licence():
    row = pinned().set_index("Data set").loc["Senate results"]
    pin = r"\(https://github.com/fivethirtyeight/election-results/blob/\w{40}/\w+\.csv\)"
    assert re.search(pin, str(row["Pinned copy"]))
    assert "CC BY" in row["Licence"]


def test_every_pinned_file_has_a_link_to_it_or_to_its_folder():
    text = " ".join(map(str, pinned()["Pinned copy"]))
    links = re.findall(r"\(https://github.com/(\S+?)/(?:blob|tree)/(\S*)\)", text)
    places = tuple(f"{repo}/{unquote(rest)}" for repo, rest in links)
    files = [f"{s.repo}/{s.commit}/{path}" for s in catalogue().values() for path in s.files]
    assert [file for file in files if not file.startswith(places)] == []


def test_every_repair_has_a_reason():
    assert {"returns.csv", "caucuses.csv"} < repairs().keys()
    assert all(rows["reason"].notna().all() for rows in repairs().values())


def test_every_reference_has_an_address():
    entries = re.split(r"(?m)^@", (DATA.parent / "references.bib").read_text())[1:]
    assert entries and all("url = {https://" in entry for entry in entries)


def test_the_scores_of_peers_are_described_and_give_away_no_forecast():
    scores, dictionary = peer_scores(), pd.read_csv(DICTIONARY)
    assert set(scores) == set(dictionary.query("table == 'peer_scores.csv'")["column"])
    assert scores["races"].min() > 1 and "president" in set(scores["office"])


def test_the_live_cycle_has_its_own_folder_with_the_record_as_one_table(invented, tmp_path):
    replay = edition.forecast(edition.day(2026))
    with campaign(invented.parents[1]), chdir(tmp_path):
        listings = downloads.write({2028: run(DAY, sims=100), 2026: replay})
    home = tmp_path / downloads.FOLDER
    assert list(listings) == [2028, 2026]
    for folder, year in ((home, "2026"), (home / "2028", "2028")):
        assert pd.read_csv(folder / "county_votes.csv")["race_id"].iloc[-1].startswith(year)
    record = pd.read_csv(home / "2028/published.csv")
    assert record.groupby("as_of")["is_replay"].all().tolist() == [False, True, False]
    assert set(record) == set(pd.read_csv(DICTIONARY).query("table == 'published.csv'")["column"])
    assert (home / "backtest_national.csv").exists()


def test_the_dictionary_names_every_model_of_the_backtests():
    meanings = pd.read_csv(DICTIONARY).query("column == 'model'").set_index("table")["meaning"]
    for name, table in backtest_tables().items():
        if "model" in table:
            assert set(table["model"]) <= set(re.findall(r"\w+", meanings[f"{name}.csv"]))
