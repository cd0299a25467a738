import json
import shutil
from functools import partial

import pandas as pd
import pytest

from ballotbook import manifest
from ballotbook.calendar import default_day, has_results, live_cycle
from ballotbook.election.run import run
from ballotbook.errors import BallotBookError
from ballotbook.publish import releases
from ballotbook.scorecard.files import score_files
from ballotbook.scorecard.folders import forecast_folders

DAY = str(default_day())


@pytest.fixture(scope="module")
def clean_tree():
    with pytest.MonkeyPatch.context() as patch:
        for module in (manifest, releases):
            patch.setattr(module, "git", lambda verb, *_: "" if verb == "status" else "abc123")
        patch.setattr(releases, "run", partial(run, sims=200))
        yield


@pytest.fixture(scope="module")
def release(clean_tree, tmp_path_factory):
    return releases.write_release("v9", tmp_path_factory.mktemp("releases"))


def test_no_committed_release_has_changed():
    frozen = set(releases.RELEASES.glob("v*")) - {releases.RELEASES / "v1-extras"}
    altered = {f.name: releases.altered_files(f) for f in frozen}
    assert "v1" in altered and not any(altered.values())


def test_a_release_holds_each_day_the_backtests_and_a_manifest(release):
    manifest = json.loads((release / "manifest.json").read_text())
    assert manifest["as_of"] == [DAY]
    assert manifest["replays"] == [DAY] * has_results(live_cycle())
    assert (manifest["format"], manifest["commit"]) == (1, "abc123")
    assert manifest["built"] > "2026-11-03"
    assert {f"{DAY}/county_votes.csv", "backtest/backtest_national.csv"} <= set(manifest["outputs"])
    assert "2026/race_polls.csv" in manifest["inputs"] and manifest["fitted"]


def test_a_changed_added_or_removed_file_is_noticed(release, tmp_path):
    copy = shutil.copytree(release, tmp_path / "v9")
    assert releases.altered_files(copy) == []
    with (copy / DAY / "chambers.csv").open("a") as file:
        file.write("\n")
    (copy / DAY / "states.csv").unlink()
    (copy / "extra.csv").touch()
    expected = [f"{DAY}/chambers.csv", f"{DAY}/states.csv", "extra.csv"]
    assert releases.altered_files(copy) == expected


@pytest.mark.parametrize(("version", "cause"), [("v9", "exists"), ("../v1", "not a version")])
def test_a_bad_version_is_refused(release, version, cause):
    with pytest.raises(BallotBookError, match=cause):
        releases.write_release(version, release.parent)


def test_a_dirty_tree_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(releases, "git", lambda *_: " M README.md")
    with pytest.raises(BallotBookError, match="README"):
        releases.write_release("v9", tmp_path)


def test_a_failure_half_way_leaves_nothing(clean_tree, monkeypatch, tmp_path):
    monkeypatch.setattr(releases, "backtest_tables", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        releases.write_release("v9", tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_new_release_can_be_scored(release, tmp_path):
    (tmp_path / "results.csv").write_text("race_id,winner_party,dem_share\n2028-senate-NC,D,0.52")
    assert len(score_files(release, tmp_path / "results.csv").card.by_race) == 1


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_every_day_of_an_older_release_opens_whole(version):
    for folder in forecast_folders(releases.RELEASES / version):
        draws = pd.read_parquet(folder.path / "draws.parquet")
        assert list(draws) == folder.races().dropna(subset="dem_share")["race_id"].tolist()
        assert len(folder.places()) > 3100 and len(folder.chambers()) >= 3
    scored = score_files(releases.RELEASES / version)
    assert scored.folder.path.name == "2026-11-02"
    assert scored.chambers.set_index("office").at["senate", "actual_seats"] == 56


def test_results_choose_among_a_release_s_elections(tmp_path):
    def day_scored(*races):
        rows = [f"{race},D,," for race in races]
        (tmp_path / "results.csv").write_text(
            "\n".join(["race_id,winner_party,dem_votes,rep_votes", *rows])
        )
        return score_files(releases.RELEASES / "v2", tmp_path / "results.csv").folder.path.name

    assert day_scored("2026-senate-NC") == "2026-11-02"
    assert day_scored("2028-senate-NC") == day_scored("2027-governor-KY") == "2027-01-01"
    with pytest.raises(BallotBookError, match="forecasts 2026 and 2028"):
        day_scored("2026-senate-NC", "2028-senate-NC")
