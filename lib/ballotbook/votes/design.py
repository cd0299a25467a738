"""Every input and prior of the votes in a county and in a race, with the column it multiplies.

Columns are expressions in those of `terms`. An error's variance is the sum, over its sizes, of the
size squared times the column.
"""

from ballotbook.stats.design import Design, Input, Prior, size

# In the order in which the selection rule tries them. The two that start in were chosen with
# hindsight, so the rule asks only whether the model is as good without them.
INPUTS = {
    "midterm": Input("A slope of its own on the last change, where no president is chosen"),
    "lean": Input("Counties lying further apart, or closer, than they did for president"),
    "senate": Input("The county’s vote for the Senate six years before"),
    "hispanic": Input("Hispanic citizens"),
    "black": Input("Black citizens"),
    "density": Input("Density"),
    "far": Input("More error in counties far from their state’s lean"),
    "change": Input("The county’s last change", starts_in=True),
    "college": Input("Graduates", starts_in=True),
}
# What the rule picks. A test holds it to the ledger.
PUBLISHED_VOTES = Design(("midterm", "senate", "far"))
# The baseline: every county's last presidential result, moved alike.
ALIKE = Design()
OFFICES = ("president", "senate", "governor")
TRAITS = ["college", "hispanic", "black", "density"]

# Years in which an old cycle's weight halves.
HALF_LIFE = 8
# Counties and districts move together, so it takes this many to count as one observation.
VOTES_TO_ONE, COUNTIES_TO_ONE, RACES_TO_ONE = 5_000_000, 50, 5
# A state's odd-year electorate is a mean of its past ones, each weighing this part of the next.
ODD_YEAR_MEMORY = 0.5


def _part(label: str, centre: float, spread: float, input: str, column: str) -> Prior:
    return Prior(label, centre, spread, unit="ratio", input=input, column=column)


def _trait(label: str, name: str) -> Prior:
    return Prior(f"{label}, for one SD", 0, 0.04, input=name, column=name)


# A county's logit share, beyond its last presidential result. 0.04 is a point of vote share.
COUNTY_EFFECTS = {
    "change": _part("Part repeated of its last change", 0, 0.3, "change", "change"),
    "midterm": _part(
        "Part repeated of its change, in a midterm", 0, 0.3, "midterm", "change * midterm"
    ),
    "lean": _part("Part added of its lean", 0, 0.1, "lean", "lean"),
    "senate": _part("Part kept of its last Senate gap", 0, 0.3, "senate", "senate_gap"),
    "college": _trait("Graduates", "college"),
    "hispanic": _trait("Hispanic citizens", "hispanic"),
    "black": _trait("Black citizens", "black"),
    "density": _trait("Density", "density"),
}
COUNTY_SIZES = {
    "county_error": size("A large county’s error", 0.1, "1"),
    "small_error": size("More in one of a thousand ballots", 0.12, "1000 / ballots"),
    "independent_error": size("More if an independent is a side", 0.1, "independent"),
    "far_error": size("More with its lean", 0.1, "lean ** 2", unit="ratio", input="far"),
}


def _skipping(label: str, centre: float, spread: float, column: str) -> Prior:
    return Prior(label, centre, spread, unit="log", column=column)


def _error(label: str, typical: float, column: str) -> Prior:
    return size(label, typical, column, unit="log")


# The log of the two sides' votes over the ballots in the race's place: −0.01 is 1% fewer.
RACE_EFFECTS = {
    "president": _skipping("For president", -0.03, 0.02, "office == 'president'"),
    "statewide": _skipping("For the Senate or governor", -0.04, 0.03, "senate_or_governor"),
    "house": _skipping("For the House", -0.05, 0.03, "office == 'house'"),
    "below_president": _skipping("More below a president", 0, 0.03, "below_president"),
    "one_party": _skipping("More in a one-party seat", -0.25, 0.2, "~contested"),
    "same_party": _skipping("Back again, if rivals may share a party", 0.1, 0.2, "same_party"),
    "independent": _skipping("More if an independent is a side", -0.05, 0.1, "independent"),
}
RACE_SIZES = {
    "race_error": _error("Any race’s error", 0.02, "1"),
    "district_error": _error("More in a district", 0.04, "part < 1"),
    "equal_error": _error("More if it takes an equal part", 0.1, "equal_part"),
    "one_party_error": _error("More in a one-party seat", 0.15, "~contested"),
    "independent_error": _error("More if an independent is a side", 0.1, "independent"),
    "odd_year_error": _error("More in an odd year", 0.12, "odd_year"),
    "no_precedent_error": _error("More if its state has held none", 0.2, "no_precedent"),
}
