"""ballotbook update"""

from datetime import date
from typing import Annotated

from cyclopts import Parameter


def update(
    *, as_of: date | None = None, accept_shorter: Annotated[bool, Parameter(negative="")] = False
) -> None:
    """Read the live cycle's feeds, forecast, record the forecast and say what moved.

    It writes in data/YEAR/. If any feed fails, it changes nothing.

    Examples:

    ```
    ballotbook update
    ballotbook update --as-of 2027-03-01
    ```

    Parameters
    ----------
    as_of
        The day to forecast, by default today. A record of any other day is marked as a replay.
    accept_shorter
        Take a feed that has lost many of its rows, or one of its columns.
    """
    from ballotbook.calendar import cycle_of, election_eve, has_results, live_cycle
    from ballotbook.election.run import check_day
    from ballotbook.errors import BallotBookError
    from ballotbook.live.update import publish, take_feeds
    from ballotbook.reports.changes import update_lines

    day, cycle = as_of or date.today(), live_cycle()
    if as_of is None and (day > election_eve(cycle) or has_results(cycle)):
        print(f"The campaign of {cycle} is over, so there is nothing to update.")
        return
    check_day(day)
    if cycle_of(day) != cycle:
        raise BallotBookError(f"{day} is not in the live cycle, that of {cycle}.")
    slips = take_feeds(day, accept_shorter)
    print(*slips, *update_lines(*publish(day)), sep="\n")
