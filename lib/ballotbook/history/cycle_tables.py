"""One cycle's ballot and rules, as the view knows them."""

import pandas as pd

from ballotbook.history.cycle_inputs import national_history, ratings_with_results, runoff_record
from ballotbook.history.race_features import race_features
from ballotbook.history.races import seats_not_up
from ballotbook.history.view import View


def cycle_tables(view: View, national_column: str) -> dict[str, pd.DataFrame]:
    races = race_features(view, national_column)
    not_up = view(seats_not_up)
    return {
        "races": races[races["cycle"] == view.cycle].drop(columns=["actual", "national"]),
        "nation": national_history(view, national_column).tail(1).drop(columns="actual"),
        "seats_not_up": not_up[not_up["cycle"] == view.cycle].drop(columns="known_on"),
        "runoffs": runoff_record(view),
        "past_ratings": ratings_with_results(view),
    }
