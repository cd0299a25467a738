"""Maps of counties, states and House seats. Each takes a table and gives a drawing."""

import json
from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from ballotbook.display import odds, theme, words
from ballotbook.display.drawing import Drawing, Spec
from ballotbook.display.race_charts import lead_axis
from ballotbook.paths import DATA

GEOGRAPHY = DATA / "geography"
# The shapes come projected, in a frame of this size. State maps add room for SMALL_STATES.
FRAME_WIDTH, FRAME_HEIGHT, MARGIN = 975, 610, 55
SMALL_STATES = ["VT", "NH", "MA", "RI", "CT", "NJ", "DE", "MD", "DC"]
NO_DATA = "#f4f5f6"
SHAPES = {"D": "circle", "R": "square", "I": "diamond"}
SHAPE_NOTE = "Circles favour a Democrat, squares a Republican and diamonds an independent."
# Meridians meet at this point of the frame, so north is towards it. Hawaii is an inset.
NORTH = 498 - 1362j
VIEWS = ["The forecast", "In a tie", "Where the votes are"]
LEAD_BREAKS = [-45, -30, -15, 0, 15, 30, 45]
LEAD_COLOURS = [
    "#8c241c", "#c9503f", "#e5826f", "#f5c2b8", "#bcd4ee", "#6f9fd6", "#3571b8", "#143f78",
]  # fmt: skip


def counties(
    table: pd.DataFrame, column: str, legend: str, form: str = ".0%", diverging: bool = False
) -> Drawing:
    """`table` has `fips`, `name` and `state`. Python and D3 must read `form` alike, as "+.1f"."""
    figures = table[column].map(lambda value: format(value, form))
    tips = table["name"] + ", " + table["state"] + f"; {legend}: " + figures
    rows = pd.DataFrame({"id": table["fips"], "value": table[column].astype(float)})
    rows = rows.assign(tip=tips + "|chapters/counties.html#" + table["fips"]).dropna()
    colour = _graded(table[column], legend, form, diverging)

    def draw(width: int) -> Spec:
        areas = alt.Chart(alt.NamedData("areas")).mark_geoshape()
        borders = alt.Chart(alt.NamedData("borders")).mark_geoshape(
            filled=False, stroke="white", strokeWidth=0.8, aria=False
        )
        ground = alt.Chart(alt.NamedData("borders")).mark_geoshape(fill=theme.FAINT, aria=False)
        layers = [ground, areas.encode(colour, description="tip:N"), borders]
        return _projected(layers, width, FRAME_WIDTH, _features("counties", rows))

    return draw


def state_odds(table: pd.DataFrame) -> Drawing:
    """`table` has `state` and `dem_win_prob`. Rows of a forecast's races also link to them."""
    if "district" in table:  # Maine's and Nebraska's electors by district have no shape.
        table = table[table["district"] == 0]
    if "race_id" in table:  # A regular race's id comes before a special's.
        table = table.sort_values("race_id", key=lambda ids: ids.str.len(), kind="stable")
    rows = _odds_rows(table).drop_duplicates("state").rename(columns={"state": "id"})
    return lambda width: _state_map(rows, _banded(rows, width), width)


def house_odds(races: pd.DataFrame) -> Drawing:
    """One tile for each seat, whatever its area. Shape repeats what colour says."""
    tiles = pd.read_csv(GEOGRAPHY / "house_tiles.csv")
    house = races[races["office"] == "house"]
    rows = _odds_rows(house).assign(district=house["district"].to_numpy())
    rows = rows.merge(tiles, on=["state", "district"], validate="one_to_one")
    names = tiles[tiles["district"] == 1]
    across, down = tiles["x"].max() + 1.5, tiles["y"].max() + 1

    def draw(width: int) -> alt.LayerChart:
        step = (width - 4) / across
        place = [
            alt.X("x:Q", axis=None).scale(domain=[-0.5, across - 0.5], nice=False),
            alt.Y("y:Q", axis=None).scale(domain=[down - 0.5, -0.5], nice=False),
        ]
        seats = alt.Chart(rows).mark_point(
            size=(0.88 * step) ** 2, opacity=1, stroke="#00000030", strokeWidth=0.5
        )
        shape = alt.Shape("favourite:N", legend=None).scale(
            domain=list(SHAPES), range=list(SHAPES.values())
        )
        labels = alt.Chart(names).mark_text(
            align="left", dx=-0.45 * step, dy=-0.9 * step, fontSize=max(0.7 * step, 7)
        )
        return alt.layer(
            seats.encode(*place, _banded(rows, width), shape, description="tip:N"),
            labels.encode(*place, text="state:N"),
        ).properties(width=width - 4, height=step * down)

    return draw


def race_counties() -> alt.LayerChart:
    """One state, in whichever of VIEWS the signal `view` names. Takes `counties`: the features of
    `upright`, each with its `lead`, its lead in a `tie`, its `size` up to 1 and a `tip`."""
    _, tie, votes = VIEWS
    base = alt.Chart(alt.NamedData("counties")).transform_calculate(
        shown=f"view == '{tie}' ? datum.tie : datum.lead"
    )
    label = lead_axis(None, "dem_side", "rep_side").labelExpr
    legend = alt.Legend(
        title=None,
        labelExpr=f"isFinite(datum.value) ? ({label}) : ''",
        type="gradient",
        gradientOpacity=1,
        labelOverlap=False,
        gradientLength=320,
        gradientThickness=10,
        labelFontSize=11,
    )
    scale = alt.Scale(type="threshold", domain=LEAD_BREAKS, range=LEAD_COLOURS)
    colour = alt.Color("shown:Q", scale=scale, legend=legend)
    is_sized = f"view == '{votes}'"
    chart = alt.layer(
        base.mark_geoshape(fill=NO_DATA, stroke=theme.FAINT),
        base.transform_filter(f"!({is_sized})")
        .mark_geoshape(stroke="white", strokeWidth=0.5)
        .encode(colour),
        base.transform_filter(is_sized)
        .mark_circle(opacity=0.85, stroke="white", strokeWidth=0.5)
        .encode(
            colour,
            alt.Size("size:Q", legend=None).scale(
                domain=[0, 1], range=[0, alt.ExprRef("5 * height")]
            ),
            longitude="x:Q",
            latitude="y:Q",
        ),
    )
    signals = {"view": VIEWS[0], "dem_side": "D", "rep_side": "R"}
    chart = chart.add_params(*(alt.param(name, value) for name, value in signals.items()))
    return chart.encode(tooltip="tip:N").project("identity").properties(height=340)


@cache
def upright(state: str, codes: tuple[str, ...]) -> tuple[dict[str, Spec], float]:
    """A state's counties as features, with north at the top and each one's middle in `x` and `y`;
    and the state's height over its width."""
    rings = {}
    for fips in codes:
        outline = _outlines("counties")[fips]
        parts = outline["coordinates"]
        if outline["type"] == "Polygon":
            parts = [parts]
        # As complex numbers, points turn by one multiplication.
        rings[fips] = [[np.array(ring) @ [1, 1j] for ring in part] for part in parts]
    points = np.concatenate([part[0] for parts in rings.values() for part in parts])
    turn = 1 if state == "HI" else 1j * np.exp(-1j * np.angle(points.mean() - NORTH))

    def placed(ring: np.ndarray) -> np.ndarray:
        turned = (ring - points.mean()) * turn
        return np.column_stack([turned.real, turned.imag]).round(1)

    features = {}
    for fips, parts in rings.items():
        shapes = [[placed(ring).tolist() for ring in part] for part in parts]
        main = placed(max((part[0] for part in parts), key=np.std))
        x, y = ((main.min(axis=0) + main.max(axis=0)) / 2).round(1).tolist()
        geometry = {"type": "MultiPolygon", "coordinates": shapes}
        features[fips] = {"type": "Feature", "geometry": geometry, "x": x, "y": y}
    across, down = np.ptp(placed(points), axis=0)
    return features, round(down / across, 2)


@cache
def _outlines(name: str) -> dict[str, Spec]:
    return json.loads((GEOGRAPHY / f"{name}.json").read_text(encoding="utf-8"))


def _features(name: str, rows: pd.DataFrame) -> list[Spec]:
    """In the order of the outlines, whose smallest come last so that nothing covers them."""
    by_id = {row["id"]: row for row in rows.to_dict("records")}
    return [
        {"type": "Feature", "geometry": outline, **by_id[key]}
        for key, outline in _outlines(name).items()
        if key in by_id
    ]


def _projected(layers: list[alt.Chart], width: int, frame: int, areas: list[Spec]) -> Spec:
    """The shapes join the chart last, since Altair is slow to copy them."""
    scale = (width - 4) / frame
    chart = alt.layer(*layers).project("identity", scale=scale, translate=[0, 0])
    spec = chart.properties(width=width - 4, height=FRAME_HEIGHT * scale).to_dict(validate=False)
    borders = _features("states", pd.DataFrame({"id": list(_outlines("states"))}))
    return spec | {"datasets": spec.get("datasets", {}) | {"areas": areas, "borders": borders}}


def _graded(values: pd.Series, legend: str, form: str, diverging: bool) -> alt.Color:
    """Seven colours, parted at round numbers."""
    palette = theme.DIVERGING if diverging else theme.SEQUENTIAL
    low, high = values.quantile([0.03, 0.97])
    span = 2 * max(abs(low), abs(high)) if diverging else high - low
    unit = 10 ** np.floor(np.log10(span / 6))
    step = unit * min((1, 2, 4, 5, 10), key=lambda size: abs(size * unit - span / 6))
    middle = 0 if diverging else (np.floor((low + high) / 2 / step) + 0.5) * step
    breaks = list(middle + step * np.arange(-2.5, 3))
    return alt.Color(
        "value:Q",
        scale=alt.Scale(type="threshold", domain=breaks, range=palette),
        legend=alt.Legend(
            title=legend, format=form, gradientLength=320, gradientThickness=10, labelFontSize=11
        ),
    )


def _odds_rows(table: pd.DataFrame) -> pd.DataFrame:
    races = odds.with_favourite(table)
    return races[["state", "favourite"]].assign(
        band=[odds.BANDS[band][0] for band in races["band"]],
        ink=[odds.BANDS[band][2] for band in races["band"]],
        figure=races["favourite"] + " " + races["chance"].map(words.short_odds),
        tip=[odds.tip(race) for race in races.itertuples()],
    )


def _banded(rows: pd.DataFrame, width: int) -> alt.Color:
    shown = {
        name: fill
        for name, fill, _ in odds.BANDS.values()
        if name != "Independent" or name in set(rows["band"])
    }
    legend = alt.Legend(
        title=None, symbolType="square", symbolSize=160, columns=4 if width < theme.WIDE else 8
    )
    return alt.Color("band:N", legend=legend).scale(domain=list(shown), range=list(shown.values()))


def _state_map(rows: pd.DataFrame, colour: alt.Color, width: int) -> Spec:
    """States too small for a label get a box off the coast."""
    small = [state for state in SMALL_STATES if state in set(rows["id"])]
    boxes = pd.DataFrame(
        {"id": small, "x": FRAME_WIDTH + 15, "y": 140 + 54 * np.arange(len(small))}
    )
    places = pd.read_csv(GEOGRAPHY / "state_labels.csv").rename(columns={"state": "id"})
    labels = rows.merge(pd.concat([places[~places["id"].isin(small)], boxes]), on="id")
    # Hawaii's label lies beside its islands, on the page.
    labels.loc[labels["id"] == "HI", ["x", "y", "ink"]] = [275, 580, theme.INK]
    roomy, scale = width >= theme.WIDE, width / (FRAME_WIDTH + MARGIN)
    if not roomy:
        labels["figure"] = labels["figure"].str.replace(" ", "")
    at = {"longitude": "x:Q", "latitude": "y:Q"}
    text = alt.Chart(labels).encode(color=alt.Color("ink:N", scale=None, legend=None), **at)
    size = 10.5 if roomy else 7.5
    edge = {"stroke": "white", "strokeWidth": 1}
    layers = [
        alt.Chart(alt.NamedData("borders")).mark_geoshape(
            fill=NO_DATA, stroke=theme.FAINT, strokeWidth=0.6, aria=False
        ),
        alt.layer(
            alt.Chart(alt.NamedData("areas")).mark_geoshape(**edge),
            alt.Chart(labels[labels["id"].isin(small)])
            .mark_square(size=(52 * scale) ** 2, opacity=1)
            .encode(**at),
        ).encode(colour, description="tip:N"),
        text.mark_text(fontSize=size, fontWeight="bold", dy=-size / 2).encode(text="id:N"),
        text.mark_text(fontSize=size - 1, dy=size / 2).encode(text="figure:N"),
    ]
    spec = _projected(layers, width, FRAME_WIDTH + MARGIN, _features("states", rows))
    return spec | {"resolve": {"scale": {"color": "independent"}}}
