"""ballotbook forecast"""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from ballotbook import SEED, SIMS

MOST_SIMS = 500_000


def forecast(
    *,
    out: Path,
    as_of: date | None = None,
    polls: Annotated[tuple[Path, ...], Parameter(consume_multiple=True, negative="")] = (),
    keep_outliers: Annotated[bool, Parameter(negative="")] = False,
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
        Use only what was known on this day, by default the live cycle's `as_of`.
        The day sets the election.
    polls
        Files of polls to add: laid out as data/2026/race_polls.csv, or as FiveThirtyEight, the
        New York Times or Wikipedia publish them.
    keep_outliers
        Use even a poll that lies over 25 points of share from what is usual in its race.
    sims
        The number of simulations, from 100 to 500,000.
    seed
        The same seed gives the same draws.
    office
        `all` is the Senate, governors and the House, and from 2028 the presidency too.
    """
    from ballotbook.calendar import default_day
    from ballotbook.election.president import offices_asked, only
    from ballotbook.election.run import ballot_on, check_day, make_cycle, run_cycle
    from ballotbook.election.tables import write_forecast
    from ballotbook.history.view import View
    from ballotbook.intake.road import slips
    from ballotbook.output import write_tables, writing
    from ballotbook.races.inputs import day_polls
    from ballotbook.reports import changes
    from ballotbook.uploads.table import fate_lines, for_spreadsheets

    as_of = as_of or default_day()
    offices = offices_asked(office, as_of)
    check_day(as_of)
    with writing(out, "forecast", polls) as folder:
        tables = ballot_on(View(as_of))
        held = day_polls(tables["races"], as_of, keep_outliers=keep_outliers)
        cycle = make_cycle(as_of, tables | {"polls": held.polls})
        result, lines = run_cycle(cycle, sims, seed), changes.unused_inputs(cycle)
        lines += slips(held.fates)
        if polls:
            taken = day_polls(cycle.races, as_of, polls, office.replace("all", ""), keep_outliers)
            fates = taken.fates[taken.fates["file"].isin(map(str, polls))]
            before, result = result, run_cycle(replace(cycle, polls=taken.polls), sims, seed)
            moved = changes.what_moved(only(before, offices), only(result, offices))
            lines += [*fate_lines(fates), *moved]
            write_tables({"poll_rows": for_spreadsheets(fates)}, folder)
        result = only(result, offices)
        write_forecast(result, folder, user_files=polls)
        lines += changes.headline(result)
    print(*lines, f"Wrote the forecast as of {as_of} to {out}", sep="\n")
