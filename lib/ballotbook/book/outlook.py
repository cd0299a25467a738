"""The next presidential year: its card on the front page, and the figures that join its offices."""

import altair as alt
import pandas as pd

from ballotbook.book import front, furniture, show
from ballotbook.display import seats, theme, words
from ballotbook.display.drawing import Drawing
from ballotbook.display.race_charts import lead_axis
from ballotbook.publish import edition
from ballotbook.races.result import Forecast

CYCLE = 2028
PAGE = "chapters/outlook.html"
PARTIES = ("Democrats", "Republicans")
GOALS = {"president": "the presidency", "house": "the House", "senate": "the Senate"}
# The width of a band of the national vote, in points of lead, and the fewest draws that give odds.
BAND, FEWEST_DRAWS = 2, 200


def card() -> None:
    """The odds at a glance, with the warning that they need, for the site and the PDF."""
    forecast = edition.forecast(edition.day(CYCLE))
    furniture.cards(cards(forecast))
    show.markdown(
        f"::: note\n**A first look at {CYCLE}, as of {words.day(forecast.as_of)}.** It knows no "
        "nominees, polls or retirements, and maps may change. [The chapter](chapters/outlook.qmd) "
        "has every office, and how such early forecasts have done.\n:::"
    )


def cards(forecast: Forecast) -> list[dict[str, object]]:
    chambers, sweep = forecast.chambers.set_index("office"), sweeps(forecast)
    found = [
        _card(
            words.OFFICE_NAMES[office],
            f"win {goal}",
            chambers.loc[office, ["dem_control_prob", "rep_control_prob"]],
            f"Democrats: about {words.count(chambers.at[office, 'dem_seats'])} "
            f"{seats.SEAT_NAMES[office]} (80% interval: {span(forecast, office)}).",
        )
        for office, goal in GOALS.items()
    ]
    rest = (
        f"{sweep.idxmin()} do in {words.in_100(sweep.min())}. "
        f"Neither party does in {words.in_100(1 - sweep.sum())}."
    )
    return [*found, _card("Everything", "win all three", sweep, rest)]


def _card(title: str, feat: str, chances: pd.Series, detail: str) -> dict[str, object]:
    dem, rep = chances
    party = PARTIES[int(rep > dem)]
    return {
        "title": title,
        "kind": party.lower(),
        "link": f"{PAGE}#{title.lower()}",
        "figure": words.in_100(max(dem, rep)),
        "meaning": f"{party} {feat}",
        "dots": [int(dots) for dots in front.hundred_dots([dem, max(1 - dem - rep, 0), rep])],
        "detail": detail,
    }


def span(forecast: Forecast, office: str) -> str:
    """The 80% interval of the Democrats' seats or electors."""
    row = forecast.chambers.set_index("office").loc[office]
    return words.interval(row["seats_lo80"], row["seats_hi80"])


def government(forecast: Forecast) -> pd.DataFrame:
    """Who holds the presidency and each chamber, in each draw."""
    return pd.DataFrame({office: seats.control(forecast, office) for office in GOALS})


def sweeps(forecast: Forecast) -> pd.Series:
    """Each party's chance of holding all three at once."""
    held = government(forecast)
    return pd.Series({party: (held == party).all(axis="columns").mean() for party in PARTIES})


def by_national_vote(forecast: Forecast) -> pd.DataFrame:
    """By `office` and House `lead`: the Democrats' `chance`, and their seats' 80% interval."""
    lead = ((200 * forecast.national["house_vote"] - 100) / BAND).round().astype(int) * BAND
    won, tables = government(forecast) == "Democrats", []
    for office in GOALS:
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
    names = alt.Scale(domain=[words.OFFICE_NAMES[office] for office in GOALS])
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
