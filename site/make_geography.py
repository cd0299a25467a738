"""Rebuild data/geography/ from the npm package us-atlas 3.0.1.

Usage: python site/make_geography.py node_modules/us-atlas
"""

import itertools
import json
import math
import shutil
import sys
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy.optimize import Bounds, LinearConstraint, milp

from ballotbook.paths import DATA
from ballotbook.uploads.places import STATES

OUT = DATA / "geography"
WHOLE_STATES = {"02": "02000", "09": "09000"}
KALAWAO, MAUI = "15005", "15009"
# In the atlas's pixels: the least area that a finger can find at full zoom, and a dot's radius.
LEAST_AREA, DOT = 0.4, 0.7
TILES_ACROSS, TILES_DOWN = 36, 26


def county_units(atlas: Path) -> gpd.GeoSeries:
    counties = gpd.read_file(atlas / "counties-albers-10m.json", layer="counties")
    unit = counties["id"].str[:2].map(WHOLE_STATES).fillna(counties["id"]).replace(KALAWAO, MAUI)
    units = counties.set_geometry(counties.buffer(0)).dissolve(unit).geometry
    return units[~units.is_empty]


def specks(atlas: Path, drawn: pd.Index) -> dict[str, shapely.Polygon]:
    """Three Virginian cities are too small to have a shape in the atlas, so each gets a dot."""
    topology = json.loads((atlas / "counties-albers-10m.json").read_text(encoding="utf-8"))
    scale, shift = (np.array(topology["transform"][key]) for key in ("scale", "translate"))
    dots = {}
    for county in topology["objects"]["counties"]["geometries"]:
        if county["id"].startswith("51") and county["id"] not in drawn:
            arc = county["arcs"][0][0]
            start = topology["arcs"][max(arc, ~arc)][0] * scale + shift
            dots[county["id"]] = shapely.Point(start).buffer(DOT, quad_segs=1)
    return dots


def write_shapes(shapes: dict[str, shapely.Geometry], name: str) -> None:
    """Shapes by id, in the atlas's pixels, less the far Aleutians and the smallest islands."""
    outlines = {}
    for key, shape in shapes.items():
        parts = [part for part in shapely.get_parts(shape) if part.bounds[0] > 0]
        seen = shapely.MultiPolygon([p for p in parts if p.area > 2 or p.area == shape.area])
        seen = shapely.transform(shape if seen.is_empty else seen, lambda xy: xy.round(1))
        outlines[key] = shapely.geometry.mapping(shapely.orient_polygons(seen))
    (OUT / f"{name}.json").write_text(json.dumps(outlines, separators=(",", ":")) + "\n")


def place_blocks(states: gpd.GeoSeries, sizes: np.ndarray) -> np.ndarray:
    """Corners for each state's block, near its place and its neighbours, with none overlapping.

    An integer programme: each pair of states keeps its order along the axis that parts it most.
    """
    count = len(states)
    centres = shapely.get_coordinates(states.centroid)
    # Ranks spread the crowded north-east and shrink the empty west.
    ranks = pd.DataFrame(centres).rank(pct=True).to_numpy()
    targets = (0.5 * ranks + 0.5 * centres / centres.max(axis=0)) * [TILES_ACROSS, TILES_DOWN]
    corners = np.eye(2 * count).reshape(count, 2, -1)
    apart, gaps = [], []
    pulls = [
        (corners[i, axis], targets[i, axis] - sizes[i, axis] / 2)
        for i, axis in itertools.product(range(count), range(2))
    ]
    for i, j in itertools.combinations(range(count), 2):
        axis = int(np.argmax(np.abs(targets[i] - targets[j]) / (sizes[i] + sizes[j]) * [1, 1.2]))
        first, second = sorted((i, j), key=lambda state: centres[state, axis])
        apart.append(corners[second, axis] - corners[first, axis])
        gaps.append(sizes[first, axis])
        if states.iloc[i].distance(states.iloc[j]) < 1:
            pulls.append((apart[-1], gaps[-1]))
    rows, wanted = (np.array(part) for part in zip(*pulls, strict=True))
    slack = np.eye(len(rows))
    is_corner = np.arange(2 * count + len(rows)) < 2 * count
    best = milp(
        (~is_corner).astype(float),
        integrality=is_corner,
        bounds=Bounds(np.where(is_corner, -np.inf, 0)),
        constraints=[
            LinearConstraint(np.pad(apart, ((0, 0), (0, len(rows)))), lb=gaps),
            LinearConstraint(np.hstack([rows, slack]), lb=wanted),
            LinearConstraint(np.hstack([rows, -slack]), ub=wanted),
        ],
        options={"mip_rel_gap": 0.02},
    )
    placed = best.x[is_corner].round().astype(int).reshape(count, 2)
    return placed - placed.min(axis=0)


def house_tiles(states: gpd.GeoSeries) -> pd.DataFrame:
    """Each state is a block of its districts in order, under a row left free for its name."""
    seats = pd.read_csv(DATA / "2026" / "house_districts.csv")["state"].value_counts().sort_index()
    across = [math.ceil(math.sqrt(n)) for n in seats]
    sizes = np.array([(w + 1, math.ceil(n / w) + 1) for n, w in zip(seats, across, strict=True)])
    corners = place_blocks(states[seats.index], sizes)
    tiles = [
        (state, seat + 1, left + seat % width, top + 1 + seat // width)
        for state, width, (left, top) in zip(seats.index, across, corners, strict=True)
        for seat in range(seats[state])
    ]
    return pd.DataFrame(tiles, columns=["state", "district", "x", "y"])


def main(atlas: Path) -> None:
    codes = {name: code for code, name in STATES.items()}
    states = gpd.read_file(atlas / "counties-albers-10m.json", layer="states")
    states = states.set_index(states["name"].map(codes)).buffer(0)
    units = county_units(atlas).simplify_coverage(1.0)
    # Maps draw in this order, so the dots lie on top.
    is_sliver = units.area < LEAST_AREA
    dots = units[is_sliver].centroid.buffer(DOT, quad_segs=1).to_dict()
    write_shapes(units[~is_sliver].to_dict() | dots | specks(atlas, units.index), "counties")
    write_shapes(states.simplify_coverage(1.5).to_dict(), "states")
    # A state's centroid may lie in a lake or a gulf; its most inland point never does.
    inland = states.maximum_inscribed_circle()
    is_roomy = states.centroid.distance(states.boundary) > 0.75 * inland.length
    labels = states.centroid.where(is_roomy, inland.interpolate(0)).get_coordinates()
    labels.round().astype(int).rename_axis("state").to_csv(OUT / "state_labels.csv")
    house_tiles(states).to_csv(OUT / "house_tiles.csv", index=False)
    shutil.copy(atlas / "LICENSE", OUT / "LICENSE")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
