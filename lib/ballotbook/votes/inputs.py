"""What was known of each place when a cycle began, and the votes of the cycles before it."""

import numpy as np
import pandas as pd
from scipy.special import logit

from ballotbook.calendar import cycle_start
from ballotbook.history.county_ballots import county_ballots
from ballotbook.history.county_people import demographics, populations
from ballotbook.history.view import View
from ballotbook.history.vote_counts import county_results, district_sizes, race_votes
from ballotbook.votes.design import ODD_YEAR_MEMORY
from ballotbook.votes.terms import Places, about_the_mean, county_rows, race_rows

# The first with two presidential elections behind it in the county tables.
FIRST_CYCLE = 2006
SENATE_TERM = 6
# In standard deviations, so that no slope is stretched far beyond most counties.
WIDEST_TRAIT = 4


def place_tables(view: View) -> Places:
    """For the view's own cycle. They are by place, and so owe nothing to its ballot."""
    view = View(cycle_start(view.cycle), view.load)
    return {"counties": _counties(view), "states": _states(view), "districts": _districts(view)}


def training_tables(view: View) -> dict[str, pd.DataFrame]:
    """The `counties` and `races` of every finished cycle, each as its own cycle first saw it."""
    cycles = [_finished(view, cycle) for cycle in range(FIRST_CYCLE, view.cycle, 2)]
    counties, races = zip(*cycles, strict=True)
    return {"counties": pd.concat(counties, ignore_index=True), "races": pd.concat(races)}


def past_races(view: View, cycle: int) -> pd.DataFrame:
    """A finished cycle's races, on its own lines where their votes are held. A district with no
    count is kept, since it has its part of its state."""
    races = view(race_votes).query("@cycle - 1 <= year <= @cycle").set_index("race_id")
    is_held = not view(district_sizes).query("election < lines == @cycle").empty
    return races.drop(columns="known_on").assign(new_lines=is_held, folder_votes=np.nan)


def _finished(view: View, cycle: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    places, races = place_tables(View(cycle_start(cycle), view.load)), past_races(view, cycle)
    ballots = view(county_ballots).pivot(index="fips", columns="year", values="ballots")
    results = view(county_results)[["race_id", "fips", "votes", "dem_share"]]
    counties = county_rows(races, places, ballots[cycle - 4]).merge(results, validate="one_to_one")
    counties = counties.rename(columns={"dem_share": "actual"})
    counties["part"] /= counties.groupby("race_id")["part"].transform("sum")

    cast = ballots[cycle].groupby(places["counties"]["state"]).sum()
    rows = race_rows(races, places, cast)
    # Each district is tried a second time as if newly drawn, to learn what an equal part costs.
    unknown = places | {"districts": places["districts"] * np.nan}
    equal = race_rows(races, unknown, cast)[lambda its: its["equal_part"] & ~rows["equal_part"]]
    rows = pd.concat([rows, equal]).dropna(subset="votes")
    return counties.assign(cycle=cycle), rows.assign(cycle=cycle)


def _counties(view: View) -> pd.DataFrame:
    """Every figure is taken about its state's mean, since the race sets the level."""
    results = view(county_ballots).dropna(subset="dem_share")
    logits = logit(results.pivot(index="fips", columns="year", values="dem_share"))
    last = results[results["year"] == results["year"].max()].set_index("fips")
    senate = view(county_results).query(f"year == {view.cycle - SENATE_TERM}")
    senate = senate[senate["race_id"].str.contains("senate")]
    lean = logits.iloc[:, -1]
    table = _traits(view).assign(
        lean=lean,
        change=lean - logits.iloc[:, -2],
        senate_gap=logit(senate["dem_share"]).groupby(senate["fips"]).mean() - lean,
    )
    table = about_the_mean(table, last["ballots"], last["state"])
    return table.round(3).assign(state=last["state"])


def _traits(view: View) -> pd.DataFrame:
    """Standard scores in the latest surveys. Before the first count of citizens, two are empty."""
    surveys = view(demographics).sort_values("vintage").groupby("fips")[["college", "density"]]
    citizens = view(populations).sort_values("year").groupby("fips")[["black", "hispanic"]]
    table = surveys.last().join(citizens.last())
    return ((table - table.mean()) / table.std()).clip(-WIDEST_TRAIT, WIDEST_TRAIT)


def _states(view: View) -> pd.DataFrame:
    """An odd year draws the part of the last presidential ballots that it has drawn before in
    that state. With `no_precedent` there, it takes the mean part of the states that have one."""
    counted = view(county_ballots).query("year % 4 == 0")
    ballots = counted.groupby(["year", "state"])["ballots"].sum()
    past = view(race_votes).query("year % 2 == 1 and office == 'governor'")
    past = past.assign(year=past["year"] // 4 * 4).join(ballots, on=["year", "state"])
    by_state = np.log(past["votes"] / past["ballots"]).groupby(past["state"])
    usual = by_state.ewm(alpha=1 - ODD_YEAR_MEMORY).mean().groupby("state").last()
    last = ballots[counted["year"].max()]
    usual_here = usual.reindex(last.index)
    columns = {
        "presidential_ballots": last.round(),
        "odd_year_votes": (last * np.exp(usual_here.fillna(usual.mean()))).round(),
        "no_precedent": usual_here.isna(),
    }
    return pd.DataFrame(columns)


def _districts(view: View) -> pd.DataFrame:
    """Each district's latest size on the last cycle's lines, and on this one's if that is held."""
    sizes = view(district_sizes).sort_values("election")
    lines = {"old_size": view.cycle - 2, "new_size": view.cycle}
    columns = {
        name: sizes[sizes["lines"] == cycle].groupby(["state", "district"])["size"].last()
        for name, cycle in lines.items()
    }
    return pd.DataFrame(columns).round(4)
