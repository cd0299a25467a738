"""ballotbook forecast"""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from ballotbook.calendar import CYCLE, election_eve
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.pipeline.forecast import SEED, SIMS, load_cycle, run_cycle, with_user_polls
from ballotbook.report import changes
from ballotbook.report.output import all_or_nothing, write_forecast, write_manifest, write_tables

MOST_SIMS = 500_000
LAST_DAY = election_eve(CYCLE)


def forecast(
    *,
    out: Path,
    as_of: date = LAST_DAY,
    polls: Path | None = None,
    sims: Annotated[int, Parameter(validator=validators.Number(gte=100, lte=MOST_SIMS))] = SIMS,
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] = SEED,
    office: Literal["all", "president"] = "all",
) -> None:
    """Write the forecast tables.

    Examples:

    ```
    ballotbook forecast --out forecast
    ballotbook forecast --as-of 2026-10-22 --polls my-polls.csv --out mine
    ballotbook forecast --office president --as-of 2024-10-01 --out 2024
    ```

    Parameters
    ----------
    out
        The folder to write into.
    as_of
        Use only what was known on this day. A day in an earlier cycle replays that election.
    polls
        A CSV or Excel file of polls to add, laid out as data/2026/race_polls.csv.
    sims
        The number of simulations, from 100 to 500,000.
    seed
        The same seed gives the same draws.
    office
        `all` is the Senate, governors and the House. `president` replays a presidential year.
    """
    if office == "president" and polls:
        raise BallotBookError("--polls adds Senate, governor, House and generic polls only.")
    with all_or_nothing(out) as folder:
        if office == "president":
            from ballotbook.pipeline.president import president_tables

            write_tables(president_tables(as_of, sims, seed), folder)
            write_manifest(folder, {"as_of": str(as_of), "seed": seed, "sims": sims})
        else:
            _congress_and_governors(folder, as_of, polls, sims, seed)
    print(f"Wrote the forecast as of {as_of} to {out}")


def _congress_and_governors(
    folder: Path, as_of: date, polls: Path | None, sims: int, seed: int
) -> None:
    cycle = load_cycle(View(as_of))
    lines: list[str] = []
    if polls is None:
        result = run_cycle(cycle, sims, seed)
    else:
        with_polls, lines = with_user_polls(cycle, polls)
        result = run_cycle(with_polls, sims, seed)
        lines += changes.what_moved(run_cycle(cycle, sims, seed), result)
    write_forecast(result, folder, user_files=[polls] if polls else [])
    print(*lines, *changes.headline(result), sep="\n")
