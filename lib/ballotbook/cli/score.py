"""ballotbook score"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter


def score(
    results: Path | None = None,
    *,
    forecast: Path,
    out: Path | None = None,
    ballots: Path | None = None,
    against: Path | None = None,
    provisional: Annotated[bool, Parameter(negative="")] = False,
) -> None:
    """Score a forecast against results, and against rivals.

    Examples:

    ```
    ballotbook score --forecast v1 --out scorecard
    ballotbook score results.xlsx --ballots ballots.csv --forecast forecast --out scorecard
    ballotbook score data/2026/results.csv --forecast v1 --against data/2026/peer_forecasts.csv
    ```

    Parameters
    ----------
    results
        A CSV or Excel file with race_id, winner_party, and dem_votes with rep_votes, or dem_share;
        or returns as the MIT Election Lab or OpenElections publish them. By default, the results
        that Ballot Book holds for a past election.
    forecast
        A folder written by `ballotbook forecast`, a day's file in data/YEAR/published/, or a
        release, whose latest forecast of the election is scored.
    out
        The folder for the tables and report.html. Without it, the scores are only printed.
    ballots
        A CSV or Excel file with ballots by county (fips) or by state, to score turnout.
    against
        Rivals' forecasts, with race_id (or state) and dem_win_prob, and optionally peer, as_of and
        dem_share. Each meets our forecast nearest to its day, within three days.
    provisional
        Mark every result as provisional.
    """
    from ballotbook.output import writing
    from ballotbook.scorecard.files import score_files, summary

    scored = score_files(forecast, results, ballots, provisional, against)
    if out:
        from ballotbook.reports import score_report

        with writing(out, "score", [results, ballots, against]) as folder:
            score_report.write(scored, folder)
    ending = f"Wrote the scorecard to {out}" if out else "Add --out DIR for tables and a report."
    print(*summary(scored), ending, sep="\n")
