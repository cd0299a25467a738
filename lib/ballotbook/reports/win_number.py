"""What `win-number` hands a campaign: its tables, a page to read and a few printed lines."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ballotbook.display import words
from ballotbook.errors import BallotBookError
from ballotbook.output import as_text, write_tables
from ballotbook.reports.pages import TEMPLATES
from ballotbook.stats.scores import calibration
from ballotbook.voters import field
from ballotbook.voters.contest import LIKELY, SAFE, Contest
from ballotbook.voters.elections import kind_of
from ballotbook.voters.model import BATCH
from ballotbook.voters.places import CONTACT
from ballotbook.voters.projection import Projection
from ballotbook.voters.roll import PARTIES
from ballotbook.voters.scores import election_scores, model_scores
from ballotbook.voters.shocks import PRIOR_ELECTIONS

PROBABILITIES = "voter_probabilities.csv"
COLUMNS = [
    "district", "voters", "ballots", "ballots_lo80", "ballots_hi80", "win_number", "ballots_p95",
    "last_ballots",
]  # fmt: skip
PRINTED, ON_SCREEN = 12, 500
SYNTHETIC = "SYNTHETIC: these voters are made up, and the numbers describe no real place."
# Names, street addresses and contact details.
NOT_AN_ID = r"\D*|.*[A-Za-z]{2}[ ,]+[A-Za-z]{2}.*|" + CONTACT


def write(
    projection: Projection, by: str | None, folder: Path, probabilities: bool, synthetic: bool
) -> None:
    tables = {
        "districts": _districts(projection),
        "precincts": projection.precincts.assign(precinct=lambda t: as_text(t["precinct"])),
        "past_elections": _whole(projection.replays, ["election", *COLUMNS, "actual"]),
    }
    write_tables({k: t.assign(district=as_text(t["district"])) for k, t in tables.items()}, folder)
    (folder / "report.html").write_text(page(projection, by, synthetic), "utf-8", newline="\n")
    if probabilities:
        _write_chances(projection, folder / PROBABILITIES)


def _districts(projection: Projection) -> pd.DataFrame:
    """Those with no number keep their rows, so that none seems to have been overlooked."""
    table = pd.concat([projection.districts, projection.withheld], ignore_index=True)
    table = table.iloc[projection.roll.districts.get_indexer(table["district"]).argsort()]
    return _whole(table, [*COLUMNS, "likely_win_number", "reason"])


def _whole(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    counts = [name for name in columns if name not in ("election", "district", "reason")]
    table = table.reindex(columns=columns).round(dict.fromkeys(counts, 0))
    return table.astype(dict.fromkeys(counts, "Int64"))


def _write_chances(projection: Projection, path: Path) -> None:
    roll = projection.roll
    if roll.ids.head(BATCH).str.fullmatch(NOT_AN_ID).mean() > 0.5:
        raise BallotBookError(
            "The voters' ids look like names or contact details, which are never written: give "
            "each voter a number, or leave out --probabilities."
        )
    places = roll.places[["district", "precinct", "county"]].astype(object).fillna("")
    is_trusted = ~places["district"].isin(projection.withheld["district"]).to_numpy()
    places = places.apply(as_text)
    in_order = projection.chances.iloc[roll.ids.iloc[projection.chances.index].argsort()]
    with path.open("w", encoding="utf-8", newline="") as file:
        for start in range(0, len(in_order), BATCH):
            chances = in_order.iloc[start : start + BATCH]
            place = roll.place[chances.index]
            tiers = np.array(field.TIERS)[field.tiers(chances.to_numpy())]
            table = places.iloc[place].set_axis(chances.index)
            table.insert(0, "voter_id", as_text(roll.ids.iloc[chances.index]))
            table.insert(2, "probability", chances.astype(float).round(4).where(is_trusted[place]))
            table.insert(4, "tier", np.where(is_trusted[place], tiers, ""))
            table.to_csv(file, header=not start, index=False, lineterminator="\n")


def meaning(contest: Contest) -> str:
    safe, likely = (f"{100 * float(contest.share(q)):.3g}%" for q in (SAFE, LIKELY))
    text = (
        f"The win number is just over {safe} of the ballots at high turnout (the 95th percentile), "
        f"and the likely win number just over {likely} at median turnout"
    )
    if contest.roll_off:
        text += f", each less the {100 * contest.roll_off:g}% that leave the contest blank"
    if contest.runoff:
        return f"{text}. To avoid a runoff you must come first, and pass {100 * contest.runoff:g}%."
    aim = "finish in the top two" if contest.top_two else "come first"
    if contest.seats > 1:
        votes = words.counted(contest.votes_each, "vote")
        aim = f"take one of {contest.seats} seats, with {votes} each,"
    if contest.candidates and contest.candidates > 2:
        return (
            f"{text}. Among {contest.candidates} candidates, the first share is enough to {aim} in "
            "19 of 20 ways that the other votes could divide, and the second in half of them."
        )
    hint = "" if contest.candidates else "; --candidates may lower it"
    return f"{text}. That is enough to {aim} however the other votes divide{hint}."


def record(projection: Projection) -> str:
    question = projection.question
    if not projection.model:
        turnout = (
            f"that of {words.day(question.like)}"
            if question.like
            else f"{100 * (question.turnout or 0):g}%"
        )
        return (
            f"You chose the turnout: {turnout} in each district. It has not been tested, and the "
            "range around it rests wholly on a wide assumption."
        )
    if projection.replays.empty:
        return (
            "The file has too few past elections to test the method on, so the range rests wholly "
            "on a wide assumption."
        )
    past = election_scores(projection.replays)
    return (
        f"Replayed on {words.counted(len(past), 'past election')} in this file, a majority at high "
        f"turnout was enough in {words.count(past['enough'].sum())} of "
        f"{words.counted(past['districts'].sum(), 'district result')}. A majority of the previous "
        f"comparable election’s ballots was enough in {words.count(past['last_enough'].sum())}."
    )


def summary(projection: Projection, synthetic: bool) -> list[str]:
    table = _whole(projection.districts, [*COLUMNS[:6], "likely_win_number"])
    more = [f"and {len(table) - PRINTED:,} more districts"] * (len(table) > PRINTED)
    lines = [
        *[SYNTHETIC] * synthetic,
        *projection.notes,
        "",
        *table.head(PRINTED).to_string(index=False, max_colwidth=40).split("\n"),
        *more,
        *refusals(projection),
        "",
        meaning(projection.question.contest),
        record(projection),
    ]
    return [re.sub(r"[\x00-\x1f\x7f-\x9f]", "", line) for line in lines]


def refusals(projection: Projection) -> list[str]:
    lines = []
    for reason, names in projection.withheld.groupby("reason")["district"]:
        more = [f"{len(names) - PRINTED:,} more"] * (len(names) > PRINTED)
        lines.append(f"No number for {words.listed([*names[:PRINTED], *more])}, since {reason}.")
    return lines


def page(projection: Projection, by: str | None, synthetic: bool) -> str:
    question, districts, tested = projection.question, projection.districts, projection.tested
    largest, past = districts.loc[districts["voters"].idxmax()], projection.replays
    listed = (districts["ballots"] / (1 + districts["newcomer_share"])).sum()
    party = PARTIES.get(question.ballot)
    return TEMPLATES.get_template("win_number.html").render(
        **vars(projection),
        words=words,
        field=field,
        by=by,
        warning=SYNTHETIC if synthetic else "",
        kind=f"{party} primary" if party else f"{kind_of(question.election)} election",
        largest=largest,
        goals=projection.precincts[projection.precincts["district"] == largest["district"]],
        on_screen=ON_SCREEN,
        refusals=refusals(projection),
        meaning=meaning(question.contest),
        record=record(projection),
        past=past if past.empty else election_scores(past),
        scores=model_scores(tested) if len(tested) else None,
        bands=calibration(tested["perceptron"], tested["voted"]) if len(tested) else None,
        prior_elections=PRIOR_ELECTIONS,
        newcomers=1 - listed / districts["ballots"].sum(),
    )
