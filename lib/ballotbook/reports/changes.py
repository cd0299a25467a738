"""A forecast, and what an update or a reader's polls did to it, in words for the terminal."""

from ballotbook.calendar import cycle_of, has_results
from ballotbook.display import words
from ballotbook.live.record import Record
from ballotbook.races.cycle import Cycle
from ballotbook.races.result import Forecast
from ballotbook.reads import data_file

MOST_RACES = 20


def headline(forecast: Forecast) -> list[str]:
    is_over = has_results(cycle_of(forecast.as_of))
    lines = ["This is a replay, by a model made after the election."] if is_over else []
    return lines + [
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
    moved = polled.append(size.index[size >= words.SMALLEST_MOVE]).unique()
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


def update_lines(record: Record, is_new: bool) -> list[str]:
    """Each chamber's odds, and under it each cause that moved them; then the races that moved."""
    if not is_new:
        return [f"Nothing new was recorded: the record of {record.as_of} stands."]
    odds, parts = record.odds["dem_win_prob"], record.parts
    moves = parts.sum(axis="columns")
    in_doubt = record.odds.dropna(subset=["share_lo80", "seats_lo80"], how="all").index

    def with_causes(name: str, row: str) -> list[str]:
        shown = parts.loc[row][parts.loc[row].abs() >= 0.0005]
        move = f" ({_points(moves[row])} since {record.since})" if record.since else ""
        return [
            f"{name}: {_chance(odds[row]) if row in in_doubt else 'decided'}{move}",
            *(f"  {_points(part)}  {cause}" for cause, part in shown.items()),
        ]

    lines = ["The Democrats' chances:"]
    for office in odds.index[record.odds["kind"] == "chamber"]:
        lines += with_causes(words.OFFICE_NAMES[office], office)
    sizes = moves[record.odds["kind"] == "race"].abs()
    for race in sizes[sizes >= 2 * words.SMALLEST_MOVE].nlargest(MOST_RACES // 4).index:
        lines += with_causes(words.race_name(race), race)
    kind = "a replay" if record.is_replay else "published"
    return [*lines, f"Recorded {record.as_of} as {kind}. `make book` now builds the site."]


def _chance(chance: float) -> str:
    return "over 99.9%" if chance > 0.999 else "under 0.1%" if chance < 0.001 else f"{chance:.1%}"


def _points(change: float) -> str:
    return words.bare_points(change, signed=True)


def unused_inputs(cycle: Cycle) -> list[str]:
    """A table in the live folder that the design leaves out would otherwise pass unremarked."""
    files = {"approval": "approval.csv", "specials": "special_elections.csv"}
    paths = [f"{cycle.year}/{file}" for name, file in files.items() if not cycle.design.uses(name)]
    return [
        f"data/{path} does not count: the published model has no such input."
        for path in paths
        if data_file(path).exists() and not has_results(cycle.year)
    ]
