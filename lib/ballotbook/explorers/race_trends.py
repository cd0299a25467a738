"""A race's odds over time: from the published record, or from the replay of a blind year."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ballotbook.calendar import REPLAY_CYCLE, cycle_of
from ballotbook.display import odds, race_charts, words
from ballotbook.display.race_charts import LINES, PUBLISHED, WORKED_OUT_LATER, epoch_days, lead
from ballotbook.election.replay import replay
from ballotbook.explorers import explorer
from ballotbook.explorers.explorer import Block
from ballotbook.live import record
from ballotbook.races.result import Forecast

# A line of the record keeps its latest days, and this many earlier ones at even steps.
LATEST_DAYS, EARLIER_DAYS = 14, 50


class Trends:
    def __init__(self, forecast: Forecast) -> None:
        self.is_replay = cycle_of(forecast.as_of) == REPLAY_CYCLE
        self.changes: list[Block] = []
        self.last_published: dict[str, Any] = {}
        if self.is_replay:
            paths = race_charts.replayed(replay(), forecast)["races"]
            self.note = "The replay, with the polls and ratings that were known on each day."
        else:
            paths, self.note = self._from_the_record(forecast)
        self.series = _series(paths)

    def _from_the_record(self, forecast: Forecast) -> tuple[pd.DataFrame, str]:
        said = record.trend(cycle_of(forecast.as_of)).rename(columns={"id": "race_id"})
        # A race has an interval only while it is in doubt.
        said = said[(said["kind"] == "race") & said["share_lo80"].notna()]
        said = said[said["as_of"] <= pd.Timestamp(forecast.as_of)]
        said = said.astype({"is_replay": bool, "is_new_model": bool})
        days = said.drop_duplicates("as_of")
        self.changes = [{"day": day} for day in epoch_days(days.query("is_new_model")["as_of"])]

        held_on = said["race_id"].map(forecast.races.set_index("race_id")["election_date"])
        before = said[~said["is_replay"] & (said["as_of"] < held_on)]
        last = before.drop_duplicates("race_id", keep="last")
        self.last_published = {row.race_id: row for row in last.itertuples()}

        lines = said.groupby(["race_id", "is_replay"])["as_of"]
        kept = said[_is_kept(lines.cumcount(), lines.transform("size"))]
        notes = {
            "Dotted upright lines mark changes of model.": bool(self.changes),
            "Days worked out later were not published at the time.": days["is_replay"].any(),
            "Older days are thinned.": len(kept) < len(said),
        }
        model = np.where(kept["is_replay"], WORKED_OUT_LATER, PUBLISHED)
        return kept.assign(model=model), " ".join(note for note, holds in notes.items() if holds)

    def lines(self, race_id: str) -> list[str]:
        return [line["model"] for line in self.series[race_id]]

    def blocks(self, race: Any, polls: Sequence[Any]) -> list[Block]:
        """None until there are two days to join."""
        path = self.series[race.race_id]
        days = [day for line in path for day in line["day"]]
        if len(days) < 2:
            return []
        latest = max(path, key=lambda line: line["day"][-1])
        dots = [
            {
                "day": poll.day,
                "lead": round(lead(poll.adjusted_share), 1),
                "tip": f"{poll.pollster}: {odds.margin(race, poll.adjusted_share, 1)}",
            }
            for poll in polls
            if poll.day >= min(days)
        ]
        chances = [{key: line[key] for key in ("model", "day", "chance")} for line in path]
        side = odds.UNNAMED[race.dem_side].replace("The", "the")
        last_lead = odds.margin(race, 0.5 + latest["lead"][-1] / 200)
        band = "The band is the 80% interval."
        return [
            explorer.chart(
                f"The odds for {side}, over time",
                "odds",
                f"A line that ends at {words.in_100(latest['chance'][-1] / 100)}.",
                {"path": chances, "changes": self.changes},
                self.note,
            ),
            explorer.chart(
                "The expected lead, over time",
                "lead",
                f"The expected lead, which ends at {last_lead}.",
                {"path": path, "polls": dots, "changes": self.changes},
                f"{band} Green dots are polls, after adjustment." if dots else band,
            ),
        ]


def _is_kept(place: pd.Series, days: pd.Series) -> pd.Series:
    step = np.ceil((days - LATEST_DAYS).clip(lower=1) / EARLIER_DAYS)
    return (place % step == 0) | (place >= days - LATEST_DAYS)


def _series(paths: pd.DataFrame) -> dict[str, list[Block]]:
    """By race: for each `model`, in the order of LINES, a list of days and of each figure."""
    paths = paths.sort_values("as_of")
    figures = {
        "chance": 100 * paths["dem_win_prob"],
        "lead": lead(paths["dem_share"]),
        "low": lead(paths["share_lo80"]),
        "high": lead(paths["share_hi80"]),
    }
    columns = {name: values.astype(float).round(1).to_numpy() for name, values in figures.items()}
    columns["day"] = epoch_days(paths["as_of"]).to_numpy()
    series, groups = defaultdict(list), paths.groupby(["race_id", "model"]).indices
    for race_id, model in sorted(groups, key=lambda key: list(LINES).index(key[1])):
        lists = {name: values[groups[race_id, model]].tolist() for name, values in columns.items()}
        series[race_id].append({"model": model, **lists})
    return series
