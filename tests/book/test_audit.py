"""A reviewer can read each prior, and the code, from the page."""

import html

import pandas as pd
import pytest

from ballotbook.book import audit, show
from ballotbook.display import tables
from ballotbook.polls.design import NOISE, POLL_DRIFT, POLL_ERRORS, SHIFTS
from ballotbook.races import design
from ballotbook.stats.design import Prior, size
from ballotbook.turnout.design import NATIONAL_PRIORS, PLACE_PRIORS

PRIORS = {
    "holder": Prior("Holder", -0.1, 0.15, column="a * b"),
    "state": size("State", 0.015),
    "lean": Prior("Lean", 0.9, 0.2, unit="ratio", column="lean"),
}
FOUND = pd.DataFrame({"mean": [-0.06, 0.02, 0.9], "sd": [0.02, 0.001, 0.2]}, list(PRIORS))


def test_logits_become_points_but_not_ratios_nor_the_spread_of_a_log():
    rows = tables.markdown(audit.prior_table(PRIORS, {"Senate": FOUND}))
    assert rows.replace("\xa0", " ").splitlines()[2:] == [
        "| Holder | `a * b` | N(−5, 7.5) pts | −3.0 ± 1.0 |",
        "| State | – | LN(0.75, 0.5) pts | 1.00 ± 0.05 |",
        "| Lean | `lean` | N(0.9, 0.2) | – |",
    ]
    turnout = audit.prior_table(PRIORS, {"Fit": FOUND}, points=audit.TURNOUT)
    assert turnout.at[0, "Fit"] == "−1.5 ± 0.5"


def test_the_site_lists_and_links_code_and_the_pdf_only_names_it(monkeypatch):
    shown = []
    monkeypatch.setattr(show, "markdown", shown.append)
    show.source(size, "ballotbook.stats.belief")
    site, pdf = shown[0].split("{=typst}")
    assert "def size(" in site and "class Design" not in site and "DRAWN_TAILS = " in site
    assert "(/lib/ballotbook/stats/design.py)" in site
    assert "size in lib/ballotbook/stats/design.py; lib/ballotbook/stats/belief.py" in pdf


RACES = [
    design.NATIONAL, design.PRESIDENTIAL, design.ODD_YEAR, design.FUNDAMENTALS, design.RATINGS,
    SHIFTS, NOISE, *design.RACE_ERRORS.values(), *POLL_DRIFT.values(), *POLL_ERRORS.values(),
]  # fmt: skip


@pytest.mark.book
@pytest.mark.parametrize(
    ("chapter", "published", "groups"),
    [
        ("votes", design.PUBLISHED, RACES),
        ("turnout", design.PUBLISHED, [NATIONAL_PRIORS, PLACE_PRIORS]),
    ],
)
def test_a_chapter_tabulates_every_prior_that_is_on_and_no_other(book, chapter, published, groups):
    page = html.unescape((book / "chapters" / f"{chapter}.html").read_text("utf-8"))
    for priors in groups:
        for name, prior in priors.items():
            cell = f">{prior.label}</td>".replace("'", "’")
            assert (cell in page) == (name in published.priors(priors)), name
