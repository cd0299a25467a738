"""Where voters live: one name for each place, one place for each name, and never a person's."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.voters.layout import Layout, matching

WHOLE_FILE = "All"
# A value that fewer voters share could be someone's own, so it is never written out.
FEWEST_VOTERS = 5
NO_PLACE = re.compile(
    r"[\W_]*|xx+|#?n/?a|nan|null?|none|unknown|unassigned|redacted|confidential|protected|withheld"
)
# An email address, or a Social Security or telephone number.
CONTACT = r".+@.+\..+|\W?\d{3}\W{1,2}\d{2,3}\W\d{4}"
PERSONAL = re.compile(
    r"(?i)\d+\w? .*\b(st|street|rd|road|ave?|avenue|dr|drive|ln|lane|blvd|way|ct|pl|cir|hwy)\b.*"
    rf"|p\.? ?o\.? box .*|{CONTACT}"
    r"|(19|20)\d\d-\d\d-\d\d|\d\d?/\d\d?/\d{4}"
)
# Precincts are named like addresses too, but they are larger than households.
NUMBER_AND_NAME = r"(?i)\d+\w? .*[a-z]{3}.*"
FEW_VALUES, LARGEST_HOUSEHOLD = 20, 15
# Those who live together share a surname, which clumps it by up to this many times chance.
HOUSEHOLD = 4
COMMON_SURNAME = (
    "(?i)smith|johnson|williams|brown|jones|garcia|miller|davis|rodriguez|martinez|hernandez|lopez"
    "|gonzalez|wilson|anderson|thomas|taylor|moore|jackson|martin|lee|white|harris|nguyen|patel|kim"
)
# Areas that are often named after people.
NAMED_AREAS = ["*county*", "*city*", "*town*", "*munic*", "*village*"]
# What stands before a district's number, in short or in full: W1, HD 1, Council District 1.
LABEL = re.compile(
    "wd?|p|prec|[achls]?d|zone"
    "|(state |city )?(assembly|congressional|council|house|legislative|senate)( district| ward)?"
)
SPELT_NUMBER = re.compile(
    "(?:ward |district )?(?:(one|first)|(two|second)|(three|third)|(four|fourth)|(five|fifth)"
    "|(six|sixth)|(seven|seventh)|(eight|eighth)|(nine|ninth)|(ten|tenth))(?: ward| district)?"
)
TWO_COUNTIES = (
    "its name is used in several counties, which may be several places: add a city column"
)
NO_TOWNS = (
    "No column is known to name a town, so each {} is taken to be one place. If the file has "
    "several towns that number their own, head their column `city`."
)


def place_key(name: str) -> str:
    """The same for `Ward 01`, `First Ward`, `#1` and `1.0`, and empty for a blank or a mask."""
    key = " ".join(unicodedata.normalize("NFC", name).lower().split())
    if number := SPELT_NUMBER.fullmatch(key):
        return str(number.lastindex)
    key = re.sub(r"^((ward|district|dist|precinct|pct)[\W_]*|# ?)?(no\W*)?(?=\d)", "", key)
    key = re.sub(r"(?<=\d)[.,]0+$| county$", "", key)
    if NO_PLACE.fullmatch(key):
        return ""
    key = re.sub(r"(?<=\d)(st|nd|rd|th)?( ward| district| precinct)?$|(?<=[a-z])[.'’]", "", key)
    key = re.sub(r"(?<=[a-z])[ #_-]+(?=\d)", "", re.sub(r"(?<=[a-z]) ?- ?(?=[a-z])", " ", key))
    return re.sub(r"(?<![\d.])0+(?=\d)", "", key)


def _place_keys(names: pd.Series) -> pd.Series:
    """In one column `W1` is `1`, unless another label, as in `E1`, shows that the letter counts."""
    keys = names.map({name: place_key(name) for name in names.unique()})
    prefixes = keys.str.extract(r"^(\D+)\d")[0].dropna().unique()
    labels = [prefix for prefix in prefixes if LABEL.fullmatch(prefix)]
    initials = {p.removeprefix("state ")[0] for p in prefixes if p in labels or len(p) <= 2}
    if not labels or len(initials) > 1:
        return keys
    return keys.str.replace(rf"^(?:{'|'.join(map(re.escape, labels))})(\d)", r"\1", regex=True)


def locate(
    people: pd.DataFrame, roles: dict[str, str], layout: Layout
) -> tuple[np.ndarray, pd.DataFrame, list[str]]:
    """Each voter's place, which is the part of a precinct in one district; the places; notes."""
    groups = people.groupby(["county", "city", "village", "precinct", "district"], observed=True)
    table, notes = groups.size().reset_index(name="voters"), []
    voters, by = table.pop("voters"), roles.get("district", "")
    table = table.apply(_one_spelling, voters=voters)
    table["city"] = table["city"].where(table["city"] != "", table["village"])
    has_surnames = _has_surnames(table, "district", by, voters)
    if _is_personal(table["precinct"], voters) or _has_surnames(table, "precinct", "", voters):
        table["precinct"] = ""
        notes.append(f"{roles['precinct']} looks personal, so it is not used for precincts.")
    if has_surnames or _is_personal(table["district"], voters) or _is_scattered(table, voters):
        raise BallotBookError(
            f"{by} identifies people or is no place, to judge by its values: give --by a district."
        )
    if table["district"].str.contains("\ufffd").any():
        raise BallotBookError(
            f"Some names in {by} are in another encoding: try --encoding cp1252 or utf-8."
        )
    for column in ("county", "city"):
        table[column] = _shared(table[column], voters)
    layout, about_towns = _with_towns(table, voters, roles, layout)
    notes += about_towns
    precinct = _shared(_qualified(table, "precinct", roles.get("precinct", ""), layout), voters)
    district = _qualified(table, "district", by, layout).pipe(_shared, voters)
    if not by:
        district[:] = WHOLE_FILE
    if (district == "").all():
        raise BallotBookError(f"{by} is blank for every voter: choose another column for --by.")
    if homeless := voters[district == ""].sum():
        notes.append(
            f"Voters whose {by} is blank, masked or shared by under {FEWEST_VOTERS}, who count "
            f"towards no district: {homeless:,}."
        )
    if caution := matching([by], list(layout.cautions)):
        notes.append(layout.cautions[caution])

    # With no city to go by, Ward 1 of two counties may be one ward or two.
    unsure = (table["city"] == "") & _place_keys(table["district"]).str.fullmatch(r"\w{1,2}")
    counties = table["county"].where(unsure & (table["county"] != "")).groupby(district)
    is_unsure = (counties.transform("nunique") > 1) & bool(matching(layout.within_city, [by]))
    places = pd.DataFrame(
        {
            "district": pd.Categorical(district.replace("", None), _in_order(district)),
            "precinct": pd.Categorical(precinct, ["", *_in_order(precinct)]),
            "county": table["county"],
            "doubt": np.where(is_unsure, TWO_COUNTIES, ""),
        }
    ).groupby(["district", "precinct", "county", "doubt"], observed=True, dropna=False)
    place = places.ngroup().to_numpy("int32")[groups.ngroup()]
    return place, places.size().index.to_frame(index=False), notes


def _one_spelling(names: pd.Series, voters: pd.Series) -> pd.Series:
    """The fullest, so that leading zeros are kept, and then the commonest."""
    best: dict[str, str] = {"": ""}
    names = names.astype(str)
    counts = voters.groupby(names).sum().to_dict()
    keys = dict(zip(names, _place_keys(names), strict=True))
    tidied = {name: re.sub(r"(?<=\d)[.,]0+$", "", " ".join(name.split())) for name in counts}
    for name in sorted(counts, key=lambda name: (-len(tidied[name]), -counts[name], name)):
        best.setdefault(keys[name], tidied[name])
    return names.map(keys).map(best)


def _shared(names: pd.Series, voters: pd.Series) -> pd.Series:
    return names.where(voters.groupby(names).transform("sum") >= FEWEST_VOTERS, "")


def _is_personal(names: pd.Series, voters: pd.Series) -> bool:
    """Most values belong to a household or less, or are written as addresses or dates are."""
    sizes = voters.groupby(names).sum().drop("", errors="ignore")
    written, is_many = sizes.index.str.fullmatch, len(sizes) > FEW_VALUES
    is_address = written(NUMBER_AND_NAME) & (sizes.median() <= LARGEST_HOUSEHOLD)
    # Precincts 2001 to 2006 are no years of birth, with nobody older beside them.
    is_year = written(r"19[2-9]\d|200\d") & written(r"19\d\d").any()
    personal = sizes[written(PERSONAL) | is_year | is_many & is_address]
    is_rare = is_many and (sizes < FEWEST_VOTERS).mean() > 0.5
    return is_rare or personal.sum() > 0.8 * sizes.sum()


def _is_scattered(table: pd.DataFrame, voters: pd.Series) -> bool:
    """Like first names, and unlike districts, the values have nothing to do with precincts."""
    sizes = voters.groupby([table["precinct"], table["district"]]).sum()
    commonest_value, commonest_precinct = (
        sizes.groupby(level=side).max().sum() / voters.sum() for side in (0, 1)
    )
    return commonest_value < 0.1 and commonest_precinct < 0.75


def _has_surnames(table: pd.DataFrame, column: str, heading: str, voters: pd.Series) -> bool:
    """A few words, mixed as evenly as by chance, where districts and precincts would go together.

    With nothing to set them against, they are judged by whether most are common surnames.
    """
    names, other = table[column], table["district" if column == "precinct" else "precinct"]
    if names.str.contains(r"\d").any() or names[names != ""].nunique() < 2:
        return False
    # Counties and cities may each number their own precincts.
    area = table["county"] + "/" + table["city"] + "/" + other
    sizes = voters[(names != "") & (other != "")].groupby([names, area]).sum()
    if other[other != ""].nunique() < 2:
        common = voters[names.str.fullmatch(COMMON_SURNAME)].sum() / voters[names != ""].sum()
        return common > 0.5 and not matching(NAMED_AREAS, [heading])
    rows, columns = (sizes.groupby(level=side) for side in (0, 1))
    overlap = (sizes**2 / rows.transform("sum") / columns.transform("sum")).sum()
    chi_square, freedom = sizes.sum() * (overlap - 1), (rows.ngroups - 1) * (columns.ngroups - 1)
    return freedom > 0 and chi_square < HOUSEHOLD * (freedom + 2)


def _with_towns(
    table: pd.DataFrame, voters: pd.Series, roles: dict[str, str], layout: Layout
) -> tuple[Layout, list[str]]:
    """The layout, with precincts among a town's own if they seem to be; and what was assumed.

    A county's precinct may straddle two towns. But if the towns share the county's first precinct,
    or most of their voters are in shared ones, each town numbers its own.
    """
    heading, by = roles.get("precinct", ""), roles.get("district", "")
    is_precinct = bool(by) and (by == heading or bool(matching(["precinct*"], [by])))
    if "city" not in roles:
        is_numbered = _place_keys(table["district"]).eq("1").any()
        if is_numbered and (is_precinct or matching(layout.within_city, [by])):
            return layout, [NO_TOWNS.format(by)]
        return layout, []
    names = table["district" if is_precinct else "precinct"]
    in_town = table.assign(name=names)[(table["city"] != "") & (names != "")]
    is_shared = in_town.groupby(["county", "name"])["city"].transform("nunique") > 1
    if not is_shared.any() or matching(layout.within_city, [heading]):
        return layout, []
    first = in_town.groupby("county")["name"].transform(lambda own: _in_order(own)[0])
    sizes = voters[in_town.index]
    if is_shared[in_town["name"] == first].any() or sizes[is_shared].sum() > sizes.sum() / 2:
        own = [heading, by] if is_precinct else [heading]
        return replace(layout, within_city=[*layout.within_city, *filter(None, own)]), []
    shared = in_town.loc[is_shared, "name"].nunique()
    return layout, [f"Precincts that lie in several towns, and are each taken as one: {shared:,}."]


def _qualified(table: pd.DataFrame, column: str, heading: str, layout: Layout) -> pd.Series:
    """Where cities or counties number their own, `1` becomes `Elmton / 1`."""
    names, parent = table[column], pd.Series("", table.index)
    if matching(layout.within_county, [heading]):
        parent = table["county"]
    if matching(layout.within_city, [heading]):
        parent = table["city"].where(table["city"] != "", parent)
    if not (parent[names != ""].groupby(names).nunique() > 1).any():
        return names
    return names.where((names == "") | (parent == ""), parent + " / " + names)


def _in_order(names: pd.Series) -> list[str]:
    """Ward 2 comes before Ward 10."""
    named = sorted(set(names) - {""})
    return sorted(named, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name.lower()))
