"""The live forecast, office by office, and the figures that join its offices."""

from datetime import date

import altair as alt
import pandas as pd

from ballotbook.book import sharing, show
from ballotbook.calendar import BACKTEST_CYCLES, cycle_of, election_day
from ballotbook.display import maps, odds, seats, standing, theme, words
from ballotbook.display.drawing import Drawing
from ballotbook.display.race_charts import lead_axis
from ballotbook.display.standing import GOALS
from ballotbook.election.backtest import backtest
from ballotbook.election.walk import campaign_days
from ballotbook.races.result import Forecast

# The width of a band of the national vote, in points of lead, and the fewest draws that give odds.
BAND, FEWEST_DRAWS = 2, 200
CONTESTS = {"house": "House race", "senate": "Senate race", "governor": "state"}
LABELS = "Labels give the favourite’s party and its wins in 100."
MAP_NOTES = {
    "president": f"{LABELS} The districts of Maine and Nebraska are counted, but not drawn. "
    + odds.BAND_NOTE,
    "house": f"One tile for each seat. {maps.SHAPE_NOTE}",
    "senate": f"{LABELS} Pale grey states have no race to come.",
    "governor": f"{LABELS} Pale grey states have no race to come.",
}


def offices(forecast: Forecast) -> list[str]:
    """The presidency, if it is at stake, and the chambers."""
    return [office for office in GOALS if office in forecast.chamber_rules.index]


def chances(forecast: Forecast) -> pd.Series:
    """The Democrats', in each of its `offices`."""
    return forecast.chambers.set_index("office")["dem_control_prob"][offices(forecast)]


def odds_sentence(forecast: Forecast, office: str) -> str:
    row = forecast.chambers.set_index("office").loc[office]
    dem, rep = row["dem_control_prob"], row["rep_control_prob"]
    return (
        f"{standing.call(dem, rep)}. Democrats win {GOALS[office]} in {words.in_100(dem)} "
        f"simulations, and Republicans in {words.in_100(rep)}."
    )


def national_lead(shares: pd.Series) -> str:
    interval = words.interval(shares.quantile(0.1), shares.quantile(0.9), words.margin)
    return f"{words.margin(shares.mean())} (80% interval: {interval})"


def tally(races: pd.DataFrame, office: str) -> str:
    """Of one office's rows of `odds.with_favourite`."""
    worth = races["electors"] if office == "president" else pd.Series(1, races.index)
    leader = races["favourite"].mask(races["band"] == "toss-up", "nobody")
    leads = worth.groupby(leader).sum().reindex(["D", "R", "I", "nobody"], fill_value=0)
    if office == "president":
        return (
            f"Democrats lead for {leads['D']} electors and Republicans for {leads['R']}, "
            f"with {leads['nobody'] or 'none'} in toss-ups"
        )
    independents = f", independents in {leads['I']}" if leads["I"] else ""
    return (
        f"Democrats lead in {words.counted(leads['D'], CONTESTS[office])}{independents} and "
        f"Republicans in {leads['R'] or 'none'}, with {words.counted(leads['nobody'], 'toss-up')}"
    )


def show_map(forecast: Forecast, office: str, is_shared: bool = True) -> None:
    races = odds.with_favourite(forecast.races.query("office == @office and status != 'decided'"))
    title, note = tally(races, office), MAP_NOTES[office]
    twice = races.loc[races["state"].duplicated(), "state"].map(words.STATES)
    if office == "senate" and len(twice):
        note += f" Of the two races in {words.listed(twice)}, it shows only the regular one."
    show.chart(
        maps.house_odds(races) if office == "house" else maps.state_odds(races),
        title,
        f"A map of the odds for {seats.SEAT_NAMES[office]}. {title}.",
        note,
        sharing.Image(f"{office}-map", forecast.as_of) if is_shared else None,
    )


def show_totals(forecast: Forecast, office: str) -> None:
    name, row = seats.SEAT_NAMES[office], forecast.chambers.set_index("office").loc[office]
    show.chart(
        seats.distribution(forecast, office),
        f"Democrats end with {span(forecast, office)} {name} in four simulations out of five",
        f"A histogram of Democratic {name}, centred on {words.count(row['dem_seats'])}.",
        shared=sharing.Image(f"{office}-seats", forecast.as_of),
    )


def as_far_ahead(day: date) -> pd.DataFrame:
    """The backtests' forecasts of each race, from the point in their campaigns nearest to this."""
    days = campaign_days(cycle_of(day))
    horizon = min(days, key=lambda name: abs(days[name] - day))
    races = backtest("races").query("model == 'final'")
    return races[(races["horizon"] == horizon) & (races["cycle"] >= BACKTEST_CYCLES[0])]


def time_left(day: date) -> str:
    days = (election_day(cycle_of(day)) - day).days
    return words.counted(round(days / 30.44), "month") if days > 60 else words.counted(days, "day")


def span(forecast: Forecast, office: str) -> str:
    """The 80% interval of the Democrats' seats or electors."""
    row = forecast.chambers.set_index("office").loc[office]
    low, high = row["seats_lo80"], row["seats_hi80"]
    return words.count(low) if low == high else words.interval(low, high)


def government(forecast: Forecast) -> pd.DataFrame:
    """Who holds the presidency and each chamber, in each draw."""
    return pd.DataFrame({office: seats.control(forecast, office) for office in offices(forecast)})


def sweeps(forecast: Forecast) -> pd.Series:
    """Each party's chance of holding all three at once."""
    held = government(forecast)
    return pd.Series(
        {party: (held == party).all(axis="columns").mean() for party in standing.PARTIES}
    )


def by_national_vote(forecast: Forecast) -> pd.DataFrame:
    """By `office` and House `lead`: the Democrats' `chance`, and their seats' 80% interval."""
    lead = ((200 * forecast.national["house_vote"] - 100) / BAND).round().astype(int) * BAND
    won, tables = government(forecast) == "Democrats", []
    for office in offices(forecast):
        draws = pd.DataFrame({"won": won[office], "seats": forecast.seats[office, "dem"]})
        bands = draws.groupby(lead.rename("lead"))
        table = bands["seats"].quantile([0.1, 0.9], interpolation="nearest").unstack()
        table = table.set_axis(["low", "high"], axis="columns")
        table = table.assign(office=office, chance=bands["won"].mean())
        tables.append(table[bands.size() >= FEWEST_DRAWS].reset_index())
    return pd.concat(tables, ignore_index=True)


def vote_curves(bands: pd.DataFrame) -> Drawing:
    """`bands` is from `by_national_vote`."""
    rows = bands.assign(name=bands["office"].map(words.OFFICE_NAMES), wins=100 * bands["chance"])
    rows["tip"] = (
        "House vote " + (0.5 + rows["lead"] / 200).map(words.margin) + "; Democrats win "
        + rows["office"].map(GOALS) + " in " + rows["chance"].map(words.in_100)
    )  # fmt: skip
    names = alt.Scale(domain=rows["name"].unique().tolist())
    base = alt.Chart(rows).encode(
        alt.X("lead:Q", axis=lead_axis("National vote for the House")).scale(
            nice=False, padding=12
        ),
        alt.Y("wins:Q", title="Democratic wins in 100").axis(values=[0, 25, 50, 75, 100]),
        alt.Color("name:N", title=None, scale=names),
    )
    points = base.mark_point(opacity=1).encode(
        alt.Shape("name:N", title=None, scale=names), description="tip:N"
    )
    chart = base.mark_line() + points
    return lambda width: chart.properties(width=width, height=240, autosize=theme.FIT)
