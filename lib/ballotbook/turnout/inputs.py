"""What was known about turnout before an election, and before earlier ones of its kind."""

import numpy as np
import pandas as pd
from scipy.special import logit

from ballotbook.calendar import fitting_day, is_midterm, president_party
from ballotbook.history.county_ballots import county_ballots
from ballotbook.history.county_people import (
    HIGHEST_TURNOUT,
    demographics,
    populations,
    populations_in_hindsight,
)
from ballotbook.history.national import FIRST_YEAR, national_turnout
from ballotbook.history.races import races, results
from ballotbook.history.view import View
from ballotbook.turnout.design import BALLOT, HISTORY, OWN_GROWTH, TRAITS
from ballotbook.turnout.terms import closeness, history_terms, national_terms

# The first with two elections of each kind behind it.
FIRST_COUNTY_CYCLE = 2006
# Rates beyond these mostly come from a faulty population, and their logits would run away.
RATE_LIMITS = (0.1, 0.9)
# In standard deviations, so that no slope is stretched far beyond most counties.
WIDEST_TRAIT = 4


def training_tables(view: View) -> dict[str, pd.DataFrame]:
    """The finished elections of the same kind as the view's own."""
    nation = nation_table(view).dropna(subset="surprise")
    nation = nation.loc[
        nation["cycle"] % 4 == view.cycle % 4, ["cycle", "surprise", "gap", "party_change"]
    ]
    cycles = [_cycle(view, c) for c in nation["cycle"] if c >= FIRST_COUNTY_CYCLE]
    counties, states = (pd.concat(parts, ignore_index=True) for parts in zip(*cycles, strict=True))
    return {"nation": nation, "states": states, "counties": counties}


def place_tables(view: View) -> dict[str, pd.DataFrame]:
    """The counties, states and nation of the view's own election."""
    counties, states = _cycle(view, view.cycle)
    nation = nation_table(view).tail(1).assign(offset=_national_rates(view)[1])
    rates = rates_in_hindsight(view).eval("cvap = ballots / turnout")
    for column, years in {
        "last_midterm_turnout": rates["year"][is_midterm(rates["year"])],
        "last_turnout": rates["year"][rates["year"] % 4 == view.cycle % 4],
    }.items():
        last = rates[rates["year"] == years.max()].set_index("fips")
        totals = last.groupby("state")[["ballots", "cvap"]].sum()
        counties[column] = counties["fips"].map(last["turnout"])
        states[column] = states["state"].map(totals["ballots"] / totals["cvap"])
        nation[column] = last["ballots"].sum() / last["cvap"].sum()
    return {
        "counties": counties.drop(columns=["surprise", "estimated", "cycle"]),
        "states": states.drop(columns=["surprise", *BALLOT]),
        "nation": nation.drop(columns=["surprise", "logit"]).reset_index(drop=True),
    }


def nation_table(view: View) -> pd.DataFrame:
    """A row for each election of either kind. The last is the view's own, with no outcome yet."""
    rates = _national_rates(view)[0]
    rows = [
        history_terms(rates.to_frame().T, cycle)[["usual", "gap", "surprise"]].assign(
            cycle=cycle,
            logit=rates.get(cycle, np.nan),
            party_change=(president_party(cycle) - president_party(cycle - 4)) // 2,
            **national_terms(rates, cycle),
        )
        for cycle in range(FIRST_YEAR + 4, view.cycle + 1, 2)
    ]
    return pd.concat(rows, ignore_index=True)


def turnout_rates(view: View) -> pd.DataFrame:
    """Every county's past turnout, each year on the population known before it."""
    table = view(county_ballots).merge(view(populations)[["year", "fips", "cvap", "raised"]])
    return table.assign(turnout=table["ballots"] / table["cvap"])


def rates_in_hindsight(view: View) -> pd.DataFrame:
    """As `turnout_rates`, but on the surveys taken around each election, once those are out.

    A rate is `doubtful` if the survey finds hardly more citizens than voters, or fewer. It then
    takes the larger count of citizens, and at least as many as voted.
    """
    table = turnout_rates(view).set_index(["year", "fips"])
    later = view(populations_in_hindsight).set_index(["year", "fips"])["cvap"].reindex(table.index)
    turnout = (table["ballots"] / later).fillna(table["turnout"])
    doubtful = (turnout > HIGHEST_TURNOUT) | (table["raised"] & later.isna())
    turnout = turnout.mask(doubtful, np.minimum(turnout, table["turnout"])).clip(upper=1)
    return (
        table[["state", "ballots", "estimated"]]
        .assign(turnout=turnout, doubtful=doubtful)
        .reset_index()
    )


def _national_rates(view: View) -> tuple[pd.Series, float]:
    """Logit turnout of those eligible, by year, and what to add for that of adult citizens.

    Years later than the published series are read from the counties.
    """
    rates = logit(view(national_turnout).set_index("year")["turnout"])
    if view(populations).empty:
        return rates, np.nan
    ballots, people = _panel(view, view.cycle)
    counted = logit(ballots.sum() / people.sum())
    offset = (counted - rates).dropna().iloc[-1]
    return rates.combine_first((counted - offset).loc[rates.index.max() :]), offset


def _panel(view: View, cycle: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Ballots and citizens by county and year. The citizens lie on one line, which ends at the
    cycle's own figure, so that a survey's error cancels from one election to the next."""
    places = view(populations).query("year == @cycle").set_index("fips")
    ballots = view(county_ballots).query("year <= @cycle")
    ballots = ballots.pivot(index="fips", columns="year", values="ballots").reindex(places.index)
    national = np.average(places["growth"], weights=places["cvap"])
    growth = national + OWN_GROWTH * (places["growth"] - national)
    people = {year: places["cvap"] * np.exp(growth * (year - cycle)) for year in ballots}
    return ballots, pd.DataFrame(people)


def _cycle(view: View, cycle: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One election's counties and states. Outcomes are empty until they are known."""
    places = view(populations).query("year == @cycle").set_index("fips")
    state, citizens = places["state"], places["cvap"]
    ballots, people = _panel(view, cycle)
    counts = view(county_ballots).query("year <= @cycle").set_index("fips")
    president = counts.query("year < @cycle and dem_share.notna()").query("year == year.max()")
    traits = _standard_traits(view, cycle, places.assign(lean=logit(president["dem_share"])))
    rates = logit((ballots / people).clip(*RATE_LIMITS))
    counties = places[["state", "name", "cvap"]].join([history_terms(rates, cycle), traits])
    counties = counties.assign(
        dem_share=president["dem_share"],
        presidential_ballots=president["ballots"],
        estimated=counts.query("year >= @cycle - 4")["estimated"].groupby("fips").any(),
    )

    total = citizens.groupby(state).sum()
    rates = logit(ballots.groupby(state).sum() / people.groupby(state).sum())
    states = history_terms(rates, cycle).assign(cvap=total)
    weighted = traits.mul(citizens, axis="index").groupby(state).sum()
    states = states.join([weighted.div(total, axis="index"), _races(view, cycle, rates)])
    return counties.assign(cycle=cycle).reset_index(), states.assign(cycle=cycle).reset_index()


def _standard_traits(view: View, cycle: int, places: pd.DataFrame) -> pd.DataFrame:
    """Standard scores within the cycle, so that a change of survey moves nothing."""
    known = View(min(view.as_of, fitting_day(cycle)), view.load)(demographics)
    latest = known[known["vintage"] == known["vintage"].max()].set_index("fips")
    table = places.join(latest.drop(columns=["vintage", "known_on"]))[TRAITS]
    return ((table - table.mean()) / table.std()).clip(-WIDEST_TRAIT, WIDEST_TRAIT)


def _races(view: View, cycle: int, rates: pd.DataFrame) -> pd.DataFrame:
    """Each state's BALLOT terms in the cycle, and the history of each over the years of `rates`.

    In a presidential year they are nought, since the top of the ticket is what draws voters.
    """
    table = view(races).query("office in ['senate', 'governor'] and contested and cycle % 4 == 2")
    table = table.merge(view(results)[["race_id", "dem_share"]]).dropna(subset="dem_share")
    closest = closeness(logit(table["dem_share"])).groupby([table["state"], table["cycle"]]).max()
    closest = closest.unstack().reindex_like(rates)
    columns = []
    for name, past in {"contest": closest.notna() * 1.0, "closeness": closest.fillna(0)}.items():
        terms = history_terms(past, cycle)
        now = (terms["usual"] + terms["surprise"]).rename(name)
        columns += [now, terms[HISTORY].add_prefix(f"{name}_")]
    return pd.concat(columns, axis="columns")
