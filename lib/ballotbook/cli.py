"""A forecast of the 2026 US midterms, county turnout first.

Example: `ballotbook forecast --out forecast`. Each command's `--help` has more.
"""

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


def make_app(called: Sequence[str]) -> App:
    app = App(name="ballotbook", help=__doc__)
    for name, summary in COMMANDS.items():
        function = name.replace("-", "_")
        # A summary would hide the called command's own help, with its examples.
        shown = None if name in called else summary
        app.command(f"ballotbook.commands.{function}:{function}", name=name, help=shown)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ballotbook").setLevel(logging.INFO)
    try:
        make_app(arguments[:1])(arguments)
    except (BallotBookError, OSError) as error:
        sys.exit(f"Error: {error}")
