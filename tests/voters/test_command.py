"""`ballotbook win-number`, from the file to the page."""

import os
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from voters.files import as_ohio, with_parties

from ballotbook.cli import main
from ballotbook.paths import DATA
from ballotbook.voters.synthetic import SAMPLE, election_dates, make_voters, write_sample


@pytest.fixture
def run(tmp_path):
    def command(table, *options, election="2026-11-03", by="ward"):
        table.to_csv(tmp_path / "voters.csv", index=False)
        places = [str(tmp_path / "vot*.csv"), "--out", str(tmp_path / "out")]
        succeeds(*places, "--election", election, *["--by", by] * bool(by), *options)
        return tmp_path / "out"

    return command


@pytest.fixture(scope="module")
def town():
    return make_voters(3000, election_dates(2016), wards=3)


def numbers(out, name="districts"):
    return pd.read_csv(out / f"{name}.csv", dtype={"district": str}).set_index("district")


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
    assert "<b>North" not in page
    written = capsys.readouterr().out + "".join(p.read_text("utf-8") for p in out.iterdir())
    assert "Zyzzyva" not in written
    assert "5550100123" not in written


def test_the_field_plan_adds_up_and_every_column_is_in_the_dictionary(run, town):
    out = run(town, "--probabilities", "--candidates", "3")
    districts, precincts = numbers(out), numbers(out, "precincts")
    totals = precincts.groupby("district")[["goal", "likely_goal", "ballots", "voters"]].sum()
    wanted = districts[["win_number", "likely_win_number", "ballots", "voters"]]
    assert (totals.to_numpy() == wanted.to_numpy()).all()
    assert (districts["likely_win_number"] / districts["ballots"]).between(0.42, 0.44).all()
    export = numbers(out, "voter_probabilities")
    tiers = pd.crosstab(export["precinct"], export["tier"])
    assert tiers.to_dict() == precincts.set_index("precinct")[list(tiers)].to_dict()
    assert export.loc[export["tier"] == "sure", "probability"].min() >= 0.75
    dictionary = pd.read_csv(DATA / "dictionary.csv").groupby("table")["column"].agg(set)
    for path in out.glob("*.csv"):
        assert set(pd.read_csv(path, nrows=1)) == dictionary[path.name], path.name


def test_a_primary_is_one_partys_and_is_never_pooled_unasked(run, town):
    marked = with_parties(town)[0]
    table, day = as_ohio(marked), {"election": "2028-05-09"}
    with pytest.raises(SystemExit, match="add --party"):
        run(table, **day)
    ours, theirs, both = (numbers(run(table, "--party", p, **day)) for p in ("d", "REP", "all"))
    last = (marked["2026-05-05"] == "D").groupby(town["ward"]).sum()
    assert ours["last_ballots"].tolist() == last.tolist()
    share = ours["ballots"] / both["ballots"]
    assert share.tolist() == pytest.approx([0.7, 0.3, 0.3], abs=0.06)
    assert (ours + theirs)["ballots"].sum() == pytest.approx(both["ballots"].sum(), rel=0.05)


@pytest.mark.parametrize(
    ("years_on", "election", "verb"), [(0, "2028-05-09", "was probably"), (1, "2027-05-04", "may")]
)
def test_an_unlabelled_spring_election_is_not_pooled_unasked(run, voters, years_on, election, verb):
    days = {day: f"{int(day[:4]) - years_on}{day[4:]}" for day in voters.filter(like="-05-")}
    table = voters.rename(columns=days)
    with pytest.raises(SystemExit, match=f"{days['2026-05-05']} has no label.* its date {verb}"):
        run(table, election=election)
    last = table[days["2026-05-05"]].groupby(table["ward"]).sum().tolist()
    assert numbers(run(table, "--party", "all", election=election))["last_ballots"].tolist() == last
    named = table.rename(columns={day: f"Municipal {day}" for day in days.values()})
    assert numbers(run(named, election=election))["last_ballots"].tolist() == last


def test_registration_shows_the_ballot_only_if_the_primary_is_closed(run, town):
    party = with_parties(town)[1].mask(town.index % 3 == 0, "NPA")
    table = town.assign(party=party)
    table = table.rename(columns={day: f"Primary {day}" for day in town.filter(like="-05-")})
    with pytest.raises(SystemExit, match="which party's ballot"):
        run(table, "--party", "D", election="2028-05-09")
    table.loc[party == "NPA", list(table.filter(like="Primary"))] = False
    ours = numbers(run(table, "--party", "D", election="2028-05-09", by=None))
    assert ours["last_ballots"].to_dict() == {"All": (town["2026-05-05"] & (party == "D")).sum()}


def test_with_no_comparable_election_the_user_names_one_or_gives_a_turnout(run, town):
    given = numbers(run(town, "--turnout", "0.2", election="2027-05-04"))
    assert (given["ballots"] - 0.2 * given["voters"]).abs().max() <= 0.5
    like = numbers(run(town, "--like", "2024-11-05", election="2027-05-04"))
    could = town[town["registration_date"] <= "2024-11-05"]
    turnout = could.groupby("ward")["2024-11-05"].mean()
    assert (like["ballots"] - turnout * like["voters"]).abs().max() <= 1


def test_a_ward_with_no_history_gets_no_number_and_moves_no_other(run, town, capsys):
    whole, table = numbers(run(town)), town.copy()
    table.loc[town["ward"] == "03", list(town.select_dtypes(bool))] = False
    out = run(table, "--probabilities")
    districts = numbers(out)
    assert districts.loc["03"].dropna().index.tolist() == ["voters", "reason"]
    assert "No number for 03, since much of its voting history" in capsys.readouterr().out
    assert districts["ballots"][:2].tolist() == pytest.approx(whole["ballots"][:2].tolist(), 0.03)
    assert numbers(out, "voter_probabilities").loc["03", "probability"].isna().all()
    assert "03" not in numbers(out, "precincts").index


@pytest.mark.parametrize(("day", "kept"), [("2024-11-05", 0), ("2022-11-08", 0.4)])
def test_an_election_that_a_county_lacks_is_unknown_there(run, town, capsys, day, kept):
    table = town.assign(county=np.where(town["ward"] == "02", "Elm", "Ash"))
    whole = numbers(run(table))["ballots"].tolist()
    assert "unknown" not in capsys.readouterr().out
    table.loc[(table["county"] == "Elm") & (table.index >= kept * len(table)), day] = False
    districts = numbers(run(table))
    assert districts["ballots"].tolist() == pytest.approx(whole, rel=0.03)
    assert districts["last_ballots"].isna().tolist() == [False, day == "2022-11-08", False]
    assert f"county Elm, so votes there are unknown for {day}" in capsys.readouterr().out


def test_a_ward_number_in_two_counties_with_no_city_gets_no_number(run, voters):
    county = np.where((voters["ward"] == "01") & (voters.index < 300), "Elm", "Ash")
    reasons = numbers(run(voters.assign(county=county), "--turnout", "0.5"))["reason"].dropna()
    assert reasons.str.contains("add a city column").to_dict() == {"01": True}


@pytest.mark.parametrize("ending", ["@example.com", " Main St"])
def test_ids_that_are_addresses_are_not_exported(run, voters, ending):
    table = voters.assign(voter_id=voters["voter_id"] + ending)
    with pytest.raises(SystemExit, match="never written"):
        run(table, "--probabilities", "--turnout", "0.5")


def in_a_process(folder, before="", **variables):
    code = f"{before}\nfrom ballotbook.cli import main\nmain()"
    options = ["--sample", "--election", "2026-11-03", "--probabilities", "--out", folder / "out"]
    command = [sys.executable, "-c", code, "win-number", *options]
    return subprocess.run(command, env=os.environ | variables, check=False).returncode


def test_the_number_of_threads_changes_nothing(tmp_path):
    written = set()
    for threads in "12":
        assert not in_a_process(tmp_path, OMP_NUM_THREADS=threads, OPENBLAS_NUM_THREADS=threads)
        written.add((tmp_path / "out" / "voter_probabilities.csv").read_text())
    assert len(written) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(
    ("name", "step"),
    [("SIGTERM", "voters.read.locate"), ("SIGTERM", "reports.win_number._write_chances"),
     ("SIGHUP", "reports.win_number._write_chances")],
)  # fmt: skip
def test_a_signal_leaves_nothing_about_voters_behind(tmp_path, name, step):
    """It comes once the files have been read, or once the ids have been written."""
    module, function = f"ballotbook.{step}".rsplit(".", 1)
    before = (
        f"import signal, {module} as module; signal.signal(signal.{name}, signal.SIG_DFL)\n"
        f"step = module.{function}\n"
        f"module.{function} = lambda *given: (step(*given), signal.raise_signal(signal.{name}))"
    )
    assert in_a_process(tmp_path, before, TMPDIR=str(tmp_path)) == 128 + getattr(signal, name)
    assert list(tmp_path.iterdir()) == []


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
        (2017, "2026-11-03", ["--party", "D"], "general election"),
        (2017, "2028-05-09", ["--party", "D"], "which party's ballot"),
        (2017, "2028-05-09", ["--party", "Whig"], "--party must be"),
        (2017, "2026-11-03", ["--candidates", "1"], "from 2 to"),
        (2017, "2026-11-03", ["--runoff", "50"], "write 50% as 0.5"),
        (2017, "2026-11-03", ["--top-two", "--seats", "2"], "for one seat"),
        (2017, "2027-05-04", [], "--like, or give --turnout"),
        (2017, "2027-05-04", ["--like", "2023-05-02"], "such as .*2023-11-07"),
        (2017, "2027-05-04", ["--turnout", "25"], "write 25% as 0.25"),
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
