"""No command destroys a file that is not its own. format1/ holds a forecast of version 1.0.0."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from ballotbook.cli.score import score as score_command
from ballotbook.errors import BallotBookError
from ballotbook.output import write_tables, writing
from ballotbook.paths import DATA, RELEASES

FORMAT_1 = Path(__file__).parent / "format1"
RESULTS = "race_id,winner_party,dem_share\n2026-senate-TX,R,0.4\n"


def write(out, command, *names, inputs=()):
    with writing(out, command, inputs) as folder:
        for name in names:
            (folder / name).write_text("new")


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


@pytest.fixture
def old_forecast(tmp_path):
    shutil.unpack_archive(FORMAT_1 / "forecast.tar.xz", tmp_path, filter="data")
    return tmp_path / "forecast"


def score(forecast, home):
    (home / "results.csv").write_text(RESULTS)
    score_command(home / "results.csv", forecast=Path(forecast), out=home / "card")


def test_earlier_output_goes_whole_and_all_else_stays(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, "score", "a.csv", "b.csv")
    write(tmp_path, "backtest", "c.csv")
    write(tmp_path, "score", "a.csv")
    assert set(visible(tmp_path)) == {"notes.txt", "a.csv", "c.csv"}


@pytest.mark.parametrize("name", ["races.csv", "manifest.json", "scores.csv"])
def test_a_strangers_file_of_the_same_name_is_refused(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(BallotBookError, match=name):
        write(tmp_path, "score" if name == "scores.csv" else "forecast", "races.csv", "scores.csv")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_its_own_file_is_refused_once_edited_or_given_as_an_input(tmp_path):
    write(tmp_path, "score", "a.csv")
    with pytest.raises(BallotBookError, match="its input"):
        write(tmp_path, "score", "b.csv", inputs=[tmp_path / "a.csv"])
    (tmp_path / "a.csv").write_text("edited")
    with pytest.raises(BallotBookError, match="overwritten"):
        write(tmp_path, "score", "a.csv")
    assert visible(tmp_path) == {"a.csv": b"edited"}


def test_a_release_and_the_projects_data_are_refused_by_any_path(tmp_path):
    (tmp_path / "copy" / "2026-11-02").mkdir(parents=True)
    shutil.copy(RELEASES / "v1" / "manifest.json", tmp_path / "copy")
    (tmp_path / "link").symlink_to(DATA / "2026")
    for out in (RELEASES / "v1", DATA / "new", tmp_path / "link", tmp_path / "copy" / "2026-11-02"):
        with pytest.raises(BallotBookError, match="choose another folder"), writing(out, "score"):
            pytest.fail("the work began")


def test_output_with_no_record_is_kept_and_the_remedy_named(tmp_path):
    write(tmp_path, "score", "a.csv")
    (tmp_path / ".score.json").unlink()
    with pytest.raises(BallotBookError, match=r"no record .* Move or delete the old files"):
        write(tmp_path, "score", "a.csv")
    assert visible(tmp_path) == {"a.csv": b"new"}


def test_a_version_1_forecast_is_replaced_whole(old_forecast):
    write(old_forecast, "forecast", "races.csv")
    assert set(visible(old_forecast)) == {"races.csv", "manifest.json"}


def test_a_version_1_folder_and_release_still_score(old_forecast, tmp_path):
    for forecast, folder in ((old_forecast, old_forecast), ("v1", RELEASES / "v1" / "2026-11-02")):
        score(forecast, tmp_path)
        said = pd.read_csv(folder / "races.csv", index_col=0).at["2026-senate-TX", "dem_win_prob"]
        brier = pd.read_csv(tmp_path / "card" / "scores.csv", index_col=0).at["all", "brier"]
        assert brier == pytest.approx(said**2, abs=1e-6)


def test_an_edited_forecast_is_not_scored(old_forecast, tmp_path):
    races = old_forecast / "races.csv"
    races.write_bytes(races.read_bytes() + races.read_bytes().splitlines(keepends=True)[-1])
    with pytest.raises(BallotBookError, match="does not match"):
        score(old_forecast, tmp_path)
    (old_forecast / "manifest.json").unlink()
    with pytest.raises(BallotBookError, match="blank or repeated"):
        score(old_forecast, tmp_path)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_run_that_is_stopped_leaves_nothing(tmp_path, stop):
    arguments = ["forecast", "--sims", "100000", "--out", tmp_path / "out"]
    with subprocess.Popen(
        [sys.executable, "-c", "from ballotbook.cli import main; main()", *arguments],
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as run:
        while run.poll() is None and not any(tmp_path.glob("*/finished")):
            time.sleep(0.02)
        run.send_signal(stop)
    assert run.returncode == 128 + stop and list(tmp_path.iterdir()) == []


def test_a_manifest_names_a_commit_only_if_it_is_what_ran(tree):
    def commit():
        tree.printed("from ballotbook.manifest import *; write_manifest(Path('out'), {})")
        return json.loads((tree.home / "out" / "manifest.json").read_text())["commit"]

    (tree.home / "out").mkdir()
    (tree.home / ".gitignore").write_text("__pycache__/\n")
    for words in ("init", "add .", "-c user.name=a -c user.email=a@example.com commit -m copy"):
        subprocess.run(["git", *words.split()], cwd=tree.home, check=True, capture_output=True)
    assert len(commit()) == 40
    tree.edit("data/2026/race_polls.csv", ",800,", ",900,")
    assert commit() is None


def test_no_table_holds_a_negative_nought(tmp_path):
    write_tables({"races": pd.DataFrame({"poll_weight": [-0.0, -1e-9, -0.5]})}, tmp_path)
    assert (tmp_path / "races.csv").read_text().split() == ["poll_weight", "0.0", "0.0", "-0.5"]
