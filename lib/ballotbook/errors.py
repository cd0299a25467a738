"""The one kind of error that the command line shows without a traceback."""


class BallotBookError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
