"""The `ballotbook` command."""

import logging
import sys
from collections.abc import Sequence

from cyclopts import App

from ballotbook.errors import BallotBookError

# Commands are imported when called, so that a forecast never waits for PyMC to load.
COMMANDS = {
    "forecast": "Write the forecast tables.",
    "backtest": "Write the backtest tables.",
    "score": "Score a forecast against results.",
    "win-number": "Expected ballots and votes to aim for, from a voter file.",
    "fetch": "Download every pinned source.",
    "fit": "Rebuild whatever is stale in data/fitted/.",
    "reproduce": "Refit from the sources and compare with what is committed.",
    "release": "Freeze the forecast as a version.",
}

app = App(name="ballotbook", help="A forecast of the 2026 US midterms, county turnout first.")
for name, summary in COMMANDS.items():
    function = name.replace("-", "_")
    app.command(f"ballotbook.commands.{function}:{function}", name=name, help=summary)


def main(arguments: Sequence[str] | None = None) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ballotbook").setLevel(logging.INFO)
    try:
        app(arguments)
    except (BallotBookError, OSError) as error:
        sys.exit(f"Error: {error}")
