import pandas as pd
import pytest

from ballotbook.history.races import results
from ballotbook.rivals.peers import compare, paired_losses, peer_races
from ballotbook.stats.scores import losses


@pytest.fixture(scope="module")
def judged():
    outcomes = results().query("clean").rename(columns={"dem_share": "actual_share"})
    table = peer_races().merge(outcomes[["race_id", "actual_share", "dem_won"]])
    return table.join(losses(table))


@pytest.mark.sources
@pytest.mark.parametrize(("version", "brier"), [("Classic", 0.0436), ("Deluxe", 0.0409)])
def test_fivethirtyeight_s_odds_in_october_score_as_known(judged, version, brier):
    rows = judged[judged["peer"] == f"FiveThirtyEight {version}"].query("horizon == '1 October'")
    # The known figures leave out these two all-party first rounds.
    rows = rows[~rows["race_id"].isin(["2018-house-LA-04", "2018-house-LA-05"])]
    assert len(rows) == 522
    assert rows["brier"].mean() == pytest.approx(brier, abs=0.00005)


@pytest.mark.sources
def test_its_later_shares_land_on_the_right_races(judged):
    counts = peer_races().groupby(["peer", "horizon"]).size()
    assert counts["FiveThirtyEight 2022"].tolist() == [506, 506]
    assert counts["FiveThirtyEight 2024"].tolist() == [34, 34]
    assert judged.loc[judged["peer"].str.contains("202"), "share_mae"].max() < 0.15


@pytest.mark.sources
def test_its_margins_of_all_votes_become_the_two_party_shares_that_it_gave_elsewhere():
    eve = peer_races().query("horizon == 'eve' and as_of.dt.year == 2022")
    shares = eve.pivot(index="race_id", columns="peer", values="dem_share")
    margins, deluxe = shares["FiveThirtyEight 2022"], shares["FiveThirtyEight Deluxe"].dropna()
    assert len(deluxe) == 36
    assert (margins - deluxe).abs().max() < 0.004
    # On election day it gave 37.2% and 59.9%.
    assert margins["2022-senate-KS"] == pytest.approx(37.2 / (37.2 + 59.9), abs=0.001)


def test_a_peer_without_odds_is_compared_on_shares_and_coverage():
    key = {"race_id": ["a", "b"], "as_of": "2022-10-03"}
    ours = pd.DataFrame(key).assign(
        cycle=2022, office="house", state=["OH", "PA"], clean=True, dem_won=1, actual_share=0.55,
        dem_win_prob=0.9, dem_share=0.54, share_lo80=0.5, share_hi80=0.58, pit=0.6, crps=0.01,
    )  # fmt: skip
    theirs = pd.DataFrame(key).assign(
        peer="P", horizon="eve", dem_win_prob=float("nan"),
        dem_share=0.52, share_lo80=0.48, share_hi80=[0.54, 0.56],
    )  # fmt: skip
    row = compare(paired_losses(ours, theirs), ["peer", "horizon"]).iloc[0]
    assert "brier" not in row
    assert row["share_mae_gap_mean"] == pytest.approx(-0.02)
    assert (row["coverage80"], row["coverage80_peer"]) == (1, 0.5)
