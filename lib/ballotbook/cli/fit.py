"""ballotbook fit"""

from ballotbook.errors import BallotBookError


def fit(*names: str, check: bool = False, workers: int | None = None) -> None:
    """Rebuild whatever is stale in data/fitted/, downloading what it needs.

    Examples:

    ```
    ballotbook fit
    ballotbook fit races/2026 turnout
    ballotbook fit --check
    ```

    Parameters
    ----------
    names
        Only the artifacts whose folders start with these.
    check
        Rebuild nothing, and fail if anything is stale or the live cycle's folder has a slip.
    workers
        How many to build at once. The default is one for each core.
    """
    from ballotbook.calendar import default_day
    from ballotbook.election.run import ballot_on
    from ballotbook.history.view import View
    from ballotbook.intake.road import slips
    from ballotbook.publish.registry import BY_NAME, refresh_all
    from ballotbook.races.inputs import day_polls

    for name in names:
        if not any(known.startswith(name) for known in BY_NAME):
            raise BallotBookError(f"Nothing in data/fitted/ starts with {name}.")
    if workers is not None and workers < 1:
        raise BallotBookError("--workers must be at least 1.")
    chosen = [a for name, a in BY_NAME.items() if name.startswith(names or "")]
    if not check:
        refresh_all(chosen, workers)
    elif stale := [artifact.name for artifact in chosen if not artifact.is_current()]:
        raise BallotBookError(f"Stale: {', '.join(stale)}. Run `ballotbook fit`.")
    elif not names:
        tables = ballot_on(View(default_day()))
        for line in slips(day_polls(tables["races"], default_day()).fates):
            print(line)
    print(f"All {len(chosen)} artifacts are current.")
