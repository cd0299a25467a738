"""A cycle of invented news, lived through in a copy of the project. No figure here is real.

`python tests/rehearsal.py FOLDER STAGE` makes the copy and takes it as far as that stage. Build its
book from that folder, with its `lib` first on PYTHONPATH.
"""

import os
import re
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from editing import append, first_day
from scipy.special import expit, logit

ROOT = Path(__file__).parents[1]
PROJECT = ["lib", "site", "chapters", "data", "index.qmd", "_quarto.yml", "references.bib"]
DEMOCRATS, REPUBLICANS = ["Ada Alder", "Bo Birch"], ["Rex Rowan", "Sue Spruce"]
# In logits: about six points of share towards the Republicans.
WAVE = -0.24
# The one update that is made late.
REPLAYED = date(2027, 6, 1)


def copy_project(home):
    home.mkdir(parents=True, exist_ok=True)
    for name in PROJECT:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, home / name)


class Copy:
    """The project with its live folder as on its first day, whatever the real one has gained."""

    def __init__(self, home):
        self.home, self.folder = home, home / "data" / "2028"
        copy_project(home)
        first_day(self.folder)
        # With a cache of its own, nothing that it forecasts can reach the real book.
        own = {"PYTHONPATH": str(home / "lib"), "BALLOTBOOK_CACHE": str(home / "cache")}
        self.variables = os.environ | own

    def run(self, *command):
        run = subprocess.run(
            [*map(str, command)], cwd=self.home, env=self.variables, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stdout + run.stderr
        assert "garbles" not in run.stderr, run.stderr
        return run.stdout

    def command(self, *arguments):
        return self.run(sys.executable, "-c", "from ballotbook.cli import main; main()", *arguments)

    def build(self, *options):
        self.run(sys.executable, "site/build.py", *options)
        return self.home / "_book"


class Rehearsal(Copy):
    def __init__(self, home):
        super().__init__(home)
        self.rng, self.answers, self.done = np.random.default_rng(0), [], 0
        settings, feeds = self.folder / "cycle.toml", 'feeds = ["../../feed.csv"]'
        settings.write_text(re.sub(r"(?s)feeds = \[.*?\]", feeds, settings.read_text()))
        self.command("forecast", "--sims", 1000, "--out", home / "start")
        self.races = pd.read_csv(home / "start" / "races.csv", index_col="race_id")

    def reach(self, stage):
        """Returns what the last update printed."""
        last, printed = list(STAGES).index(stage) + 1, ""
        for day, happen in list(STAGES.values())[self.done : last]:
            happen(self, day)
            printed = self.update(day)
        self.done = last
        return printed

    def update(self, day):
        """After the election there is no day, and nothing to record."""
        pd.DataFrame(self.answers).to_csv(self.home / "feed.csv", index=False)
        printed = self.command("update", *(["--as-of", day] if day else []))
        if day:
            self.stamp(day)
        return printed

    def stamp(self, day):
        """No clock can be set, so the record is told when it was written."""
        path = self.folder / "published" / f"{day}.csv"
        written = day + timedelta(days=3 if day == REPLAYED else 0)
        path.write_text(
            re.sub(r"(?m)^(about,written,+)[\d-]+", rf"\g<1>{written}", path.read_text())
        )

    def news(self, day, *items):
        append(self.folder / "news.csv", *(f"{day},{item},Invented," for item in items))

    def poll(self, day, race, share, matchups=(("Democrat", "Republican"),), days=20):
        year, office, state, *seat = race.split("-")
        end = day - timedelta(days=int(self.rng.integers(2, days)))
        number = seat[0] if seat and seat[0].isdigit() else 0
        poll = {
            "poll_id": len(self.answers), "pollster": f"Invented Firm {self.rng.integers(40)}",
            "cycle": year, "office_type": office.replace("generic", "house"), "state": state,
            "seat_number": number, "start_date": end - timedelta(days=3), "end_date": end,
            "created_at": end + timedelta(days=1), "population": "lv", "stage": "general",
            "sample_size": self.rng.integers(500, 1500),
        }  # fmt: skip
        for names in matchups:
            dem, question = round(92 * share + self.rng.normal(0, 1.5)), len(self.answers)
            for party, name, pct in zip(("DEM", "REP"), names, (dem, 92 - dem), strict=True):
                answer = {"question_id": question, "party": party, "candidate_name": name}
                self.answers.append(poll | answer | {"pct": pct})

    def in_the_wave(self):
        return expit(logit(self.races["dem_share"]) + WAVE)


def early_polls(cycle, day):
    heats = [(dem, rep) for dem in DEMOCRATS for rep in REPUBLICANS]
    for _ in range(5):
        cycle.poll(day, "2028-generic-US", 0.55)
        cycle.poll(day, "2028-president-US", 0.54, heats)
    cycle.poll(day, "2028-president-NE-02", 0.55, heats)


def retirement(cycle, day):
    cycle.news(day, "2028-senate-WI,incumbent_running,no", "2028-senate-GA,incumbent_running,yes")
    cycle.poll(day, "2028-senate-NC", 0.52)


def ratings_and_a_redraw(cycle, day):
    words = {0.2: "Solid R", 0.4: "Lean R", 0.6: "Toss-up", 0.8: "Lean D", 1: "Solid D"}
    chances = cycle.races.query("office == 'senate'")["dem_win_prob"]
    ratings = pd.cut(chances, [-1, *words], labels=list(words.values()))
    rows = (f"{race},senate,Invented Rater,{rating},{day}" for race, rating in ratings.items())
    append(cycle.folder / "expert_ratings.csv", *rows)
    cycle.news(day, *(f"2028-house-MD-0{n},pres24_dem_2p,{0.55 + n / 50}" for n in range(1, 9)))


def odd_year_eve(cycle, day):
    cycle.news(day - timedelta(days=40), "2027-governor-KY,dem_candidate,Cy Cedar")
    cycle.news(day - timedelta(days=40), "2027-governor-KY,rep_candidate,Di Dogwood")
    for _ in range(6):
        cycle.poll(day, "2027-governor-KY", 0.53, [("Cy Cedar", "Di Dogwood")])


def odd_year_results(cycle, _):
    """Louisiana still awaits its runoff."""
    (cycle.folder / "results.csv").write_text(
        "race_id,winner_party,dem_votes,rep_votes,status,known_on\n"
        "2027-governor-KY,D,700000,660000,provisional,2027-11-03\n"
        "2027-governor-MS,R,380000,440000,provisional,2027-11-03\n"
        "2027-senate-MN-special,D,1100000,900000,provisional,2027-11-03\n"
    )


def nominees(cycle, day):
    """The model changes too."""
    for path in cycle.folder.glob("published/*.csv"):
        path.write_text(re.sub(r"(?m)^(about,model,+)", r"\1before ", path.read_text()))
    ticket = {"dem_candidate": "Ada Alder", "rep_candidate": "Rex Rowan", "dem_home": "GA"}
    cycle.news(day, *(f"2028-president-US,{field},{value}" for field, value in ticket.items()))
    cycle.news(
        day,
        "2028-senate-WI,dem_candidate,Ed Elm",
        "2028-senate-WI,rep_candidate,Flo Fir",
        "2028-senate-UT,main_independent,Gil Gum",
        "2028-senate-TX-special,vacancy,R",
        "2028-house-MA-07,contest,one_party",
        "2028-house-MA-07,dem_candidate,Hal Hazel",
    )


def flood(cycle, day, count=1500):
    shares = cycle.in_the_wave().filter(regex="^2028").drop(["2028-senate-WI", "2028-senate-UT"])
    close = shares[shares.between(0.38, 0.6)]
    for race in cycle.rng.choice(close.index, count):
        names = ("Ada Alder", "Rex Rowan") if "president" in race else ("Democrat", "Republican")
        cycle.poll(day, race, close[race], [names], days=70)
    for _ in range(30):
        cycle.poll(day, "2028-generic-US", 0.47, days=70)
        cycle.poll(day, "2028-president-US", 0.45, [("Ada Alder", "Rex Rowan")], days=70)


def results(cycle, _):
    shares = cycle.in_the_wave().filter(regex="^2028") + cycle.rng.normal(0, 0.01)
    shares["2028-senate-TX-special"] = 0.42
    votes = cycle.races["votes"].reindex(shares.index).fillna(11e6)
    winners = (shares > 0.5).map({True: "D", False: "R"})
    rows = [
        f"{race},{winners[race]},{share * votes[race]:.0f},{(1 - share) * votes[race]:.0f}"
        for race, share in shares.items()
    ]
    odd_year = "2027-governor-LA,R,400000,600000,provisional,2027-11-21"
    append(cycle.folder / "results.csv", odd_year, *(f"{row},provisional," for row in rows))
    counties = pd.read_csv(cycle.home / "start" / "counties.csv", dtype={"fips": str})
    ballots = counties[["fips"]].assign(ballots=(1.02 * counties["ballots"]).astype(int))
    ballots.assign(status="provisional").to_csv(cycle.folder / "ballots.csv", index=False)


def certified(cycle, _):
    for path in (cycle.folder / "results.csv", cycle.folder / "ballots.csv"):
        path.write_text(path.read_text().replace("provisional", "certified"))


STAGES = {
    "early-polls": (date(2027, 3, 15), early_polls),
    "retirement": (date(2027, 4, 1), retirement),
    "redraw": (REPLAYED, ratings_and_a_redraw),
    "odd-year-eve": (date(2027, 11, 1), odd_year_eve),
    "odd-year-results": (date(2027, 11, 5), odd_year_results),
    "nominees": (date(2028, 7, 20), nominees),
    "flood": (date(2028, 10, 25), flood),
    "results": (None, results),
    "certified": (None, certified),
}

if __name__ == "__main__":
    rehearsal = Rehearsal(Path(sys.argv[1]).resolve())
    for name in list(STAGES)[: list(STAGES).index(sys.argv[2]) + 1]:
        print(f"\n{name}\n{rehearsal.reach(name)}")
