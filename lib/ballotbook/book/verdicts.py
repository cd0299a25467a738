"""The verdict on each cycle that we forecast in advance, which appears with its results."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from ballotbook.book import scorecard, show
from ballotbook.calendar import REPLAY_CYCLE, described_cycles, election_eve, has_results
from ballotbook.display import score_charts, seats, standing, words
from ballotbook.live.record import record_path, trend
from ballotbook.output import write_tables
from ballotbook.publish import edition
from ballotbook.races.result import Forecast
from ballotbook.races.seats import control
from ballotbook.scorecard.files import Scored, score_files

MOST_UPSETS = 8


@dataclass(frozen=True)
class Verdict:
    cycle: int
    day: date
    is_replay: bool
    scored: Scored

    @property
    def headline(self) -> str:
        rules = edition.forecast(election_eve(self.cycle)).chamber_rules
        return standing.result_headline(winners(self.scored.chambers, rules))

    @property
    def status(self) -> str:
        return status(self.scored)

    @property
    def basis(self) -> str:
        day = words.day(self.day)
        if self.is_replay:
            return f"We recorded no forecast before the vote, so we mark a replay as of {day}."
        return f"Our last forecast before the vote was published on {day}."

    @property
    def marks(self) -> str:
        """How its races did, in a sentence or two."""
        total, errors = self.scored.card.scores.iloc[-1], self.scored.card.by_race["error"].dropna()
        races, right = total["races"], total["races"] - total["wrong_calls"]
        text = (
            f"Its favourite won {words.count(right)} of {words.counted(races, 'contested race')} "
            f"called, where its own odds expected {words.count(races - total['expected_wrong'])}."
        )
        if len(errors):
            text += (
                f" It put the Democrats’ share {standing.too_high_or_low(errors.mean())} in the "
                f"average race, and {words.percent(total['coverage80'])} of results fell inside "
                "its 80% intervals."
            )
        return text


def judged_cycles() -> list[int]:
    """Newest first. The blind forecast has a chapter of its own."""
    return [c for c in described_cycles()[::-1] if c > REPLAY_CYCLE and has_results(c)]


def verdict(cycle: int) -> Verdict:
    days = trend(cycle).query("not is_replay")["as_of"]
    if days.empty:
        eve = election_eve(cycle)
        return Verdict(cycle, eve, True, score_forecast(edition.forecast(eve)))
    day = days.max().date()
    return Verdict(cycle, day, False, score_files(record_path(day)))


def score_forecast(forecast: Forecast) -> Scored:
    """As `ballotbook score` would score its folder."""
    names = ("races", "chambers", "counties", "states")
    with TemporaryDirectory() as folder:
        write_tables({name: getattr(forecast, name) for name in names}, Path(folder))
        return score_files(Path(folder))


def winners(chambers: pd.DataFrame, rules: pd.DataFrame) -> dict[str, str]:
    """By office: the party whose called races already give it control, or nothing."""
    held = chambers.set_index("office")[["actual_seats", "actual_rep_seats"]]
    totals = held.set_axis(["dem", "rep"], axis="columns").stack().to_frame().T
    signs = control(totals, rules).iloc[0]
    return signs.map({1: "Democrats", -1: "Republicans", 0: ""}).to_dict()


def status(scored: Scored) -> str:
    called = scored.results[scored.results["winner_party"] != ""]
    counted = standing.count_status(called["provisional"].astype(bool))
    return f"{counted} Some races are uncalled." if scored.chambers["uncalled"].any() else counted


def show_seats(verdict: Verdict) -> None:
    chambers = verdict.scored.chambers.set_index("office").filter(standing.GOALS, axis="index")
    outcomes = (
        f"{row.actual_seats} {seats.SEAT_NAMES[office]} against a forecast of {row.dem_seats}"
        for office, row in chambers.astype(object).iterrows()
    )
    show.chart(
        score_charts.seat_ranges(chambers.reset_index(names="office")),
        f"What Democrats won in {verdict.cycle}, beside the "
        + ("replay" if verdict.is_replay else "forecast"),
        f"Democrats have {words.listed(outcomes)}.",
        f"Bands are 80% intervals as of {words.day(verdict.day)}. {verdict.status}",
    )


def show_verdict(verdict: Verdict) -> None:
    card = verdict.scored.card
    show.markdown(f"::: standfirst\n**{verdict.cycle}.** {verdict.headline}.\n:::")
    show.markdown(f"**{verdict.basis}** {verdict.marks} {verdict.status}")
    show_seats(verdict)
    scorecard.marks(
        card.scores,
        "The marks, by office",
        "For the Brier score, log loss and share error (in points), lower is better. Seats that "
        "only one party could win, and races decided before that day, are left out.",
    )
    upsets = card.misses.query("wrong_call").head(MOST_UPSETS)
    if len(upsets):
        scorecard.misses(upsets, "The greatest upsets")
