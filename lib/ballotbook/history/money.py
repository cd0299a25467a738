"""What each side had raised by the summer. Races where either side is missing are left out."""

import pandas as pd

from ballotbook.history.days import day_in
from ballotbook.history.names import surname
from ballotbook.history.races import races
from ballotbook.history.schema import NUMBER, TEXT, WHOLE, checked
from ballotbook.sources.campaign_finance import read_receipts
from ballotbook.sources.race_returns import PLACE
from ballotbook.sources.upshot_senate import read_senate_receipts
from ballotbook.store import cached


@cached
def money() -> pd.DataFrame:
    early = read_senate_receipts()
    # Reports to 30 June are due on 15 July.
    early["known_on"] = day_in(early["cycle"], "07-31")
    funds = pd.concat([early, read_receipts()], ignore_index=True)
    funds["surname"] = funds["name"].str.split(",").str[0].map(surname)
    funds = funds.groupby([*PLACE, "surname"])[["receipts", "known_on"]].max().reset_index()
    table = races()
    for side in ("dem", "rep"):
        nominees = table[PLACE].assign(surname=table[f"{side}_candidate"].map(surname))
        found = nominees.merge(funds, how="left", validate="many_to_one")
        table = table.assign(**{f"{side}_money": found["receipts"]}, known_on=found["known_on"])
    table = table.dropna(subset=["dem_money", "rep_money"])
    return checked(
        table, ["race_id"], race_id=TEXT, cycle=WHOLE, dem_money=NUMBER, rep_money=NUMBER
    )
