"""`ballotbook win-number`, from the file to the page."""

import pandas as pd
import pytest

from ballotbook.cli import main
from ballotbook.voters.synthetic import SAMPLE, write_sample


@pytest.fixture
def run(tmp_path):
    def command(table, *options, election="2026-11-03"):
        table.to_csv(tmp_path / "voters.csv", index=False)
        places = [str(tmp_path / "voters.csv"), "--out", str(tmp_path / "out")]
        succeeds(*places, "--election", election, "--by", "ward", *options)
        return tmp_path / "out"

    return command


def succeeds(*arguments):
    try:
        main(["win-number", *arguments])
    except SystemExit as stop:
        if stop.code:
            raise


def test_the_sample_works_and_says_that_it_is_synthetic(tmp_path, capsys):
    succeeds("--sample", "--election", "2026-11-03", "--by", "ward", "--out", str(tmp_path))
    districts = pd.read_csv(tmp_path / "districts.csv", dtype={"district": str})
    columns = ["district", "voters", "ballots", "ballots_lo80", "ballots_hi80", "win_number"]
    assert list(districts)[:6] == columns
    assert districts["district"].tolist() == ["01", "02", "03", "04", "05", "06"]
    assert districts["voters"].sum() == 4000
    assert "SYNTHETIC" in capsys.readouterr().out
    assert "SYNTHETIC" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not (tmp_path / "voter_probabilities.csv").exists()


def test_the_sample_is_what_the_generator_makes(tmp_path):
    write_sample(tmp_path / "sample.csv")
    assert (tmp_path / "sample.csv").read_text() == SAMPLE.read_text()


def test_text_stays_text_and_nothing_personal_is_written(run, voters, capsys):
    names = {"01": "=1+1", "02": "<b>North & South</b>", "03": "007"}
    table = voters.assign(ward=voters["ward"].map(names), last_name="Zyzzyva", phone="5550100123")
    out = run(table, "--probabilities", "--seats", "2", "--votes-each", "1", "--roll-off", "0.5")
    districts = pd.read_csv(out / "districts.csv", dtype={"district": str})
    assert set(districts["district"]) == {"'=1+1", "<b>North & South</b>", "007"}
    assert (districts["win_number"] == (districts["ballots_p95"] + 1) // 2 // 3 + 1).all()
    chances = pd.read_csv(out / "voter_probabilities.csv", dtype=str)
    assert chances["voter_id"].tolist() == voters["voter_id"].tolist()
    assert chances["district"].tolist() == table["ward"].replace("=1+1", "'=1+1").tolist()
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;North &amp; South" in page
    assert "<b>" not in page
    written = capsys.readouterr().out + "".join(p.read_text("utf-8") for p in out.iterdir())
    assert "Zyzzyva" not in written
    assert "5550100123" not in written


def since(voters, year):
    return voters.drop(columns=[day for day in voters.select_dtypes(bool) if day < str(year)])


def test_one_comparable_election_is_enough_and_the_page_says_it_is_untested(run, voters):
    out = run(since(voters, 2020))
    assert "too few past elections" in (out / "report.html").read_text(encoding="utf-8")
    assert pd.read_csv(out / "past_elections.csv").empty


@pytest.mark.parametrize(
    ("first_year", "election", "options", "cause"),
    [
        (2023, "2026-11-03", [], "no comparable election"),
        (2024, "2028-11-07", [], "too little history"),
        (2017, "2026-11-04", [], "is on 2026-11-03"),
        (2017, "2062-11-07", [], "check --election"),
        (2017, "3/11/2026", [], "like 2026-11-03"),
        (2017, "2026-11-03", ["--roll-off", "15"], "write 15% as 0.15"),
        (2017, "2026-11-03", ["--seats", "0"], "--seats"),
        (2017, "2026-11-03", ["--layout", "utah"], "no layout 'utah'"),
        (2017, "2026-11-03", ["--layout", "florida"], "tab-separated"),
        (2017, "2026-11-03", ["--encoding", "klingon"], "no encoding"),
    ],
)
def test_a_mistake_gets_one_line_and_no_output(
    run, voters, tmp_path, first_year, election, options, cause
):
    with pytest.raises(SystemExit, match=cause) as stop:
        run(since(voters, first_year), *options, election=election)
    assert "\n" not in stop.value.code
    assert [path.name for path in tmp_path.iterdir()] == ["voters.csv"]
