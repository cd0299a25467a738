"""Other forecasters' published odds for Senate, governor and House races."""

import json

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.r_files import read_r
from ballotbook.store import cached

VERSIONS = ("classic", "deluxe")
RACE = ["peer", "as_of", "office", "state", "seat"]
# These files hold no date, so each counts from the day on which it was committed.
MARGINS_2022 = {
    "fte_deluxe_margins_2022_10_03": "2022-10-03",
    "fte_deluxe_margins_2022_11_07": "2022-11-07",
}
BRANCHES = {"ushouse": "house", "ussenate": "senate", "governor": "governor"}
BOUNDS = ["share_lo80", "share_hi80"]


@cached
def read_peer_races() -> pd.DataFrame:
    """By peer, day and race: what it gave of `dem_win_prob`, two-party `dem_share` and `BOUNDS`.

    `seat` is the district or the Senate class, and 0 for a governor.
    """
    tables = [_fte_2018_congress(), _fte_governors(), _fte_2020_senate(), _mccartan(), _upshot()]
    tables += [*(_fte_2022(*saved) for saved in MARGINS_2022.items()), _fte_2024_senate()]
    table = pd.concat(tables, ignore_index=True)
    return table.assign(as_of=pd.to_datetime(table["as_of"]), seat=table["seat"].astype(float))


def _by_race(candidates: pd.DataFrame) -> pd.DataFrame:
    """From a row for each candidate, with their `party`, `chance` and `share`."""
    major = candidates[candidates["party"].isin(["D", "R"])]
    parties = major.groupby([*RACE, "party"], dropna=False)[["chance", "share"]].sum().unstack()
    shares = parties["share"]
    table = {
        "dem_win_prob": parties["chance", "D"],
        "dem_share": shares["D"] / (shares["D"] + shares["R"]),
    }
    return pd.DataFrame(table).dropna(subset="dem_win_prob").reset_index()


def _fte_name(version: pd.Series) -> pd.Series:
    version = version.astype(str).str.strip("_")
    return ("FiveThirtyEight " + version.str.title()).where(version.isin(VERSIONS))


def _fte_2018_congress() -> pd.DataFrame:
    (house,) = read_r(fetch("fte_forecast_house_2018")).values()
    house = house.astype(dict.fromkeys(["state", "party", "model"], str)).assign(
        office="house",
        seat=house["district"].astype(float),
        as_of=pd.to_datetime(house["forecastdate"], unit="D"),
    )
    senate = pd.read_csv(fetch("fte_forecast_senate_2018"), parse_dates=["forecastdate"])
    senate = senate.assign(office="senate", seat=senate["class"], as_of=senate["forecastdate"])
    rows = pd.concat([house, senate], ignore_index=True)
    rows = rows.assign(
        peer=_fte_name(rows["model"]), chance=rows["win_probability"], share=rows["voteshare"]
    )
    return _by_race(rows.dropna(subset="peer"))


def _fte_governors() -> pd.DataFrame:
    rows = pd.read_csv(fetch("fte_forecast_governor"))
    rows = rows.assign(
        peer=_fte_name(rows["forecast_type"]),
        as_of=pd.to_datetime(rows["forecast_date"]),
        office="governor",
        seat=0,
        chance=rows["probwin"],
        share=rows["projected_voteshare"],
    )
    return _by_race(rows.dropna(subset="peer"))


def _fte_2020_senate() -> pd.DataFrame:
    rows = pd.read_csv(fetch("fte_forecast_senate_2020"))
    dem, rep = (rows.filter(like=f"voteshare_mean_{party}").sum(axis=1) for party in "DR")
    table = {
        "peer": _fte_name(rows["expression"]),
        "as_of": pd.to_datetime(rows["forecastdate"], format="%m/%d/%y"),
        "office": "senate",
        "state": rows["district"].str[:2],
        "seat": rows["district"].str[-1].astype(int),
        "dem_win_prob": rows["winner_Dparty"],
        "dem_share": dem / (dem + rep),
    }
    return pd.DataFrame(table).dropna(subset="peer")


def _fte_2022(source: str, day: str) -> pd.DataFrame:
    """Deluxe, but named apart: it gives no odds, so it is not pooled with the years that do.

    The file calls its margins two-party, but they are of all votes.
    """
    rows = pd.read_csv(fetch(source)).query("branch in @BRANCHES")
    office = rows["branch"].map(BRANCHES)
    two_parties = rows["district"].map(_two_parties_percent_2022(day))
    margins = rows[["forecast", "ci_low", "ci_high"]].div(two_parties, axis="index")
    shares = 0.5 + margins / 2
    return shares.set_axis(["dem_share", *BOUNDS], axis="columns").assign(
        peer="FiveThirtyEight 2022",
        as_of=pd.Timestamp(day),
        office=office,
        state=rows["state_abbr"],
        seat=rows["district"].str.extract(r"(\d+)$")[0].astype(int).mask(office == "governor", 0),
    )


def _two_parties_percent_2022(day: str) -> pd.Series:
    """By Deluxe's name for each race: the percentage of all votes that it gave the two parties.

    For Congress only its figure of election day survives, and that stands in for every day.
    """
    files = [
        fetch("fte_forecast_senate_2022_final_shares"),
        fetch("fte_forecast_house_2022_final_shares"),
    ]
    congress = pd.concat(pd.read_csv(file, index_col="district") for file in files)
    leaders = congress["D vote"] + congress["R vote"]
    # The votes are those of each party's leader, but the net margin counts its other candidates.
    others = (congress["net"] - (congress["D vote"] - congress["R vote"])).abs()

    governors = pd.read_csv(fetch("fte_forecast_governor"), parse_dates=["forecast_date"])
    governors = governors[
        (governors["forecast_date"] == day)
        & (governors["forecast_type"] == "deluxe")
        & governors["party"].isin(["D", "R"])
    ]
    by_state = governors.groupby("state")["projected_voteshare"].sum()
    return pd.concat([leaders + others, by_state.add_suffix("-G1")])


def _fte_2024_senate() -> pd.DataFrame:
    """Its intervals are of an unstated width, and are not read."""
    races = json.loads(fetch("fte_senate_daily_2024").read_bytes())
    rows = pd.json_normalize(races, "timeseries", [["latest", "seat"]])
    dem = rows["ind.median"].fillna(rows["dem.median"])
    table = {
        "peer": "FiveThirtyEight 2024",
        "as_of": pd.to_datetime(rows["date"]),
        "office": "senate",
        "state": rows["latest.seat"].str[:2],
        "seat": 1 + (rows["latest.seat"] == "NE-2"),
        "dem_share": dem / (dem + rows["rep.median"]),
    }
    return pd.DataFrame(table)


def _mccartan() -> pd.DataFrame:
    rows = pd.read_csv(fetch("mccartan_forecast_house_2022_sep30"))
    names = {"district": "seat", "pr_dem": "dem_win_prob", "dem_mean": "dem_share"}
    table = rows[["state", *names]].rename(columns=names)
    return table.assign(peer="Cory McCartan", as_of=pd.Timestamp("2022-09-30"), office="house")


def _upshot() -> pd.DataFrame:
    rows = pd.read_csv(fetch("upshot_forecast_2016"), parse_dates=["date"])
    rows = rows[(rows["office"] == "S") & (rows["party"] == "D")]
    table = rows.groupby(["date", "state"])["win_prob"].sum().reset_index()
    table = table.rename(columns={"date": "as_of", "win_prob": "dem_win_prob"})
    return table.assign(peer="The Upshot", office="senate", seat=3)
