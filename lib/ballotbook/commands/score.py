"""ballotbook score"""

from pathlib import Path
from typing import Annotated

import pandas as pd
from cyclopts import Parameter

from ballotbook.errors import BallotBookError
from ballotbook.evaluate.scorecard import Scorecard
from ballotbook.pipeline.scoring import forecast_folder, score_files
from ballotbook.report.output import all_or_nothing, write_tables
from ballotbook.report.spreadsheet import as_text
from ballotbook.report.words import STATES

NAMED = 5


def score(
    results: Path,
    *,
    forecast: Path,
    out: Path,
    ballots: Path | None = None,
    provisional: Annotated[bool, Parameter(negative="")] = False,
) -> None:
    """Score a forecast against results.

    Examples:

    ```
    ballotbook score results.csv --forecast forecast --out scorecard
    ballotbook score results.xlsx --ballots ballots.csv --forecast data/releases/v1 --out scorecard
    ```

    Parameters
    ----------
    results
        A CSV or Excel file with race_id, winner_party, and dem_votes with rep_votes, or dem_share.
    forecast
        A folder written by `ballotbook forecast`, or a release, whose latest forecast is scored.
    out
        The folder to write into.
    ballots
        A CSV or Excel file with ballots by county (fips) or by state, to score turnout.
    provisional
        Mark every result as provisional.
    """
    card = score_files(forecast, results, ballots, STATES, provisional)
    tables = vars(card) | {"left_out": card.left_out.assign(id=as_text(card.left_out["id"]))}
    inputs = {path.resolve() for path in (results, ballots) if path}
    if clash := inputs & {(out / f"{name}.csv").resolve() for name in tables}:
        raise BallotBookError(f"The scorecard would overwrite {clash.pop()}: choose another --out.")
    with all_or_nothing(out) as folder:
        write_tables(tables, folder)
    print(f"Scored the forecast in {forecast_folder(forecast)}", *_summary(card), sep="\n")
    print(f"Wrote the scorecard to {out}")


def _summary(card: Scorecard) -> list[str]:
    tables = [card.scores.loc[:, :"coverage80"], card.turnout_scores.loc[:, :"coverage80"]]
    lines = [t.to_string(index=False, float_format="{:.3f}".format) for t in tables if len(t)]
    provisional = card.by_race["provisional"].sum() + card.by_place["provisional"].sum()
    if provisional:
        lines.append(f"PROVISIONAL: {provisional} of these results are not final.")
    for reason, rows in card.left_out.groupby("reason"):
        lines.append(f"In left_out.csv ({reason}): {_some(rows['id'])}")
    trailing = card.by_race.loc[card.by_race["winner_trails"], "race_id"]
    if len(trailing):
        lines.append(f"Check, unless a runoff decided it (the winner trails): {_some(trailing)}")
    return lines


def _some(names: pd.Series) -> str:
    more = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
    return ", ".join(repr(name[:40]) for name in names.head(NAMED)) + more
