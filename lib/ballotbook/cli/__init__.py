"""A forecast of US elections, county turnout first.

Example: `ballotbook forecast --out forecast`. Each command's `--help` has more.
"""

import atexit
import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence

from cyclopts import App

from ballotbook.errors import BallotBookError

# A command's module holds its options and help, and imports the work only when it is called.
COMMANDS = {
    "forecast": "Write the forecast tables.",
    "update": "Read the feeds, and record today's forecast.",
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
        app.command(f"ballotbook.cli.{function}:{function}", name=name, help=shown)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ballotbook").setLevel(logging.INFO)
    # The matrices are small, and the commands have better uses for the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make a great many objects and no garbage, so collecting it only costs time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Left to itself, Python would die at once, and leave its temporary files behind.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:  # nohup still holds
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        make_app(arguments[:1])(arguments)
    except (BallotBookError, OSError) as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: there is not enough memory. Ask for fewer --sims, or give a smaller file.")
