"""A forecast, and what a reader's polls did to it, in words for the terminal."""

from ballotbook.calendar import cycle_of, has_results
from ballotbook.display import words
from ballotbook.races.result import Forecast

SMALLEST_MOVE = 0.005
MOST_RACES = 20


def headline(forecast: Forecast) -> list[str]:
    is_over = has_results(cycle_of(forecast.as_of))
    return ["This is a replay, by a model made after the election."] * is_over + [
        f"{words.OFFICE_NAMES[row['office']]}: "
        f"Democratic control {words.in_100(row['dem_control_prob'])}, "
        f"Republican {words.in_100(row['rep_control_prob'])}; {row['dem_seats']} Democratic "
        f"{'electors' if row['office'] == 'president' else 'seats'} "
        f"(80%: {words.interval(row['seats_lo80'], row['seats_hi80'])})"
        for row in forecast.chambers.to_dict("records")
    ]


def what_moved(before: Forecast, after: Forecast) -> list[str]:
    """Both runs share a seed, so the differences are the polls' doing."""
    lines = ["What moved (the chance of the Democrat, or of the independent standing in):"]
    was, now = (f.chambers.set_index("office")["dem_control_prob"] for f in (before, after))
    lines += [
        f"  {words.OFFICE_NAMES[str(office)]} control: {was[office]:.1%} to {chance:.1%}"
        for office, chance in now.items()
    ]
    old, new = (f.races.set_index("race_id") for f in (before, after))
    size = (new["dem_win_prob"] - old["dem_win_prob"]).abs().sort_values(ascending=False)
    polled = size.index[(new["polls"] > old["polls"])[size.index]]
    moved = polled.append(size.index[size >= SMALLEST_MOVE]).unique()
    lines += [
        f"  {race}: {words.in_100(old.at[race, 'dem_win_prob'])} to "
        f"{words.in_100(new.at[race, 'dem_win_prob'])}; share "
        f"{old.at[race, 'dem_share']:.1%} to {new.at[race, 'dem_share']:.1%}"
        for race in moved[:MOST_RACES]
    ]
    if len(moved) > MOST_RACES:
        lines.append(
            f"  and {len(moved) - MOST_RACES} more, polled or moved by half a point of odds"
        )
    return lines
