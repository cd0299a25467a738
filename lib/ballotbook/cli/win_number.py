"""ballotbook win-number"""

import logging
from datetime import date
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ballotbook.errors import BallotBookError

Flag = Annotated[bool, Parameter(negative="")]
log = logging.getLogger(__name__)


def win_number(
    *files: Path,
    election: str,
    out: Path,
    by: str | None = None,
    party: str | None = None,
    layout: str | None = None,
    seats: int = 1,
    votes_each: int | None = None,
    candidates: int | None = None,
    runoff: float = 0.0,
    top_two: Flag = False,
    roll_off: float = 0.0,
    like: str | None = None,
    turnout: float | None = None,
    probabilities: Flag = False,
    file_date: str | None = None,
    encoding: str | None = None,
    sample: Flag = False,
) -> None:
    """Expected ballots and votes to aim for, from a voter file.

    Names, addresses and phone numbers are never kept, and nothing leaves this computer.

    Examples:

    ```
    ballotbook win-number --sample --election 2026-11-03 --by ward --out trial
    ballotbook win-number SWVF_1_22.txt.gz --election 2026-11-03 --by CITY --out plan
    ballotbook win-number SWVF_*.txt.gz --election 2028-03-14 --party D --candidates 3 \\
        --by STATE_SENATE_DISTRICT --out plan
    ballotbook win-number ncvoter1.zip ncvhis1.zip --election 2026-11-03 \\
        --by nc_house_abbrv --roll-off 0.05 --out plan
    ```

    Parameters
    ----------
    files
        The list of voters and their history: any number of text files, plain, gzipped or zipped.
    election
        The day of the election, as 2026-11-03.
    out
        The folder to write into.
    by
        The column that holds each voter's district. Otherwise the whole file is one district.
    party
        Whose primary it is, as D or R; or all, if your contest is on every ballot.
    layout
        florida, michigan, north-carolina, ohio, pennsylvania, washington, l2, van, generic, or
        your own .toml file. Otherwise the files' columns decide.
    seats
        The seats to be filled in each district.
    votes_each
        How many candidates each voter may choose, if fewer than the seats.
    candidates
        How many are standing, yours included.
    runoff
        The share that the leader must pass to avoid a runoff, as 0.5.
    top_two
        Aim to finish in the top two.
    roll_off
        The share of ballots that leave your contest blank, as 0.15.
    like
        Expect the turnout of this past election, as 2023-05-02.
    turnout
        Expect this share of registered voters to vote, as 0.25.
    probabilities
        Also write each voter's id, precinct, chance of voting and tier.
    file_date
        The day the file was made. Otherwise its latest registration or election.
    encoding
        The files' encoding, such as cp1252 or utf-16, if it is not the layout's.
    sample
        Use the synthetic file that comes with Ballot Book, which has a ward and a precinct column.
    """
    from ballotbook.output import writing
    from ballotbook.reports import win_number as report
    from ballotbook.voters.contest import Contest
    from ballotbook.voters.files import expanded
    from ballotbook.voters.layout import load_layout
    from ballotbook.voters.projection import Question, project
    from ballotbook.voters.read import read_roll
    from ballotbook.voters.synthetic import SAMPLE

    day = _day(election, "--election")
    as_of = _day(file_date, "--file-date") if file_date else None
    votes = seats if votes_each is None else votes_each
    contest = Contest(seats, votes, roll_off, candidates, runoff, top_two)
    question = Question(day, contest, party, _day(like, "--like") if like else None, turnout)
    if sample and files:
        raise BallotBookError("Give either your files or --sample, not both.")
    paths = [SAMPLE] if sample else expanded(files)

    with writing(out, "win-number", paths) as folder:
        chosen = load_layout(layout) if layout else None
        roll = read_roll(paths, by, day, chosen, encoding, as_of)
        if len(roll) > 200_000:
            log.info(
                "Fitting the model and replaying past elections for %s voters", f"{len(roll):,}"
            )
        projection = project(roll, question)
        synthetic = any(path.name == SAMPLE.name for path in paths)
        report.write(projection, by, folder, probabilities, synthetic)
    print(*report.summary(projection, synthetic), sep="\n")
    print(f"Wrote {out / 'districts.csv'}. Open {out / 'report.html'} to read what it means.")


def _day(text: str, option: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = date.min
    if not 1950 <= day.year <= 2100:
        raise BallotBookError(f"{option} must be a date like 2026-11-03, not {text!r}.")
    return day
