"""ballotbook release"""


def release(version: str) -> None:
    """Freeze the forecast and its backtests in data/releases/VERSION/.

    It refuses a tree with uncommitted changes, and a version that exists.

    Example: `ballotbook release v3`

    Parameters
    ----------
    version
        Such as v2 or v1.1.
    """
    from ballotbook.calendar import default_day
    from ballotbook.live.update import publish
    from ballotbook.publish.releases import write_release

    folder = write_release(version)
    publish(default_day())
    print(f"Wrote {folder}, and recorded the day's forecast. Commit both to keep them.")
