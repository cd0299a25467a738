import importlib
from functools import partial
from itertools import count

import numpy as np
import pandas as pd
import pytest

from ballotbook.fingerprint import hash_code, hash_tables
from ballotbook.stats.design import Design, Prior


def hashed(*numbers):
    return hash_tables({"table": pd.DataFrame({"place": "a", "number": np.ravel(numbers)})})


def test_last_bits_leave_a_hash_unchanged_away_from_a_rounding_tie():
    numbers = np.random.default_rng(1).lognormal(5, 4, 20_000)
    assert hashed(numbers) == hashed(np.nextafter(numbers, 0))
    assert hashed(1e-17) == hashed(-1e-17)


@pytest.mark.parametrize("pair", [(9_000_000.0, 9_000_001.0), (0.48, 0.48001), (0.0, np.nan)])
def test_one_vote_or_a_sliver_of_a_share_changes_it(pair):
    assert hashed(pair[0]) != hashed(pair[1])


START = """
from ballotbook.stats.design import Input, Prior, size
LIMIT = 1
def part(label, centre) -> Prior:
    return Prior(label, centre, 1)
def column(label, table):
    return table[label]
def f(a, b):
"""
_numbers = count()


@pytest.fixture
def changes(tmp_path, monkeypatch):
    """Whether an edit changes the hash of a function with this body."""
    monkeypatch.syspath_prepend(tmp_path)

    def code_hash(text):
        name = f"edited_{next(_numbers)}"
        (tmp_path / f"{name}.py").write_text(text)
        importlib.invalidate_caches()
        return hash_code(importlib.import_module(name).f)

    def changes(body, old, new):
        text = START + "".join(f"    {line}\n" for line in body.splitlines())
        assert old in text
        return code_hash(text) != code_hash(text.replace(old, new))

    return changes


@pytest.mark.parametrize(
    ("body", "old", "new"),
    [
        ("pull = a + 1\nreturn pull.sum()", "pull", "score"),
        ("return [row * cell for row in a for cell in row if cell]", "row", "line"),
        ("year = 1\nreturn a.query('x == @year')", "year", "cycle"),
        ("n = 0\ndef step():\n    nonlocal n\n    n += 1\nreturn step", "step", "count"),
        ("seen = 0\ndef g():\n    nonlocal seen\n    seen += 1\nreturn g", "seen", "total"),
        ("return [kept for x in a if (kept := x)]", "kept", "found"),
        ("LIMIT = 5\nreturn LIMIT", "LIMIT = 1", "LIMIT = 2"),
        ("return lambda LIMIT: LIMIT", "LIMIT = 1", "LIMIT = 2"),
        ("return Prior('Lean', 0, 1), size('Lean', 1), part('Lean', 0)", "Lean", "Tilt"),
        ("return Input(label='Polls')", "Polls", "Surveys"),
    ],
)
def test_local_names_labels_and_what_a_local_hides_count_for_nothing(changes, body, old, new):
    assert not changes(body, old, new)


@pytest.mark.parametrize(
    ("body", "old", "new"),
    [
        ("x, y = a\nreturn x - y", "x - y", "y - x"),
        ("x, y = a\nreturn b.query('c == @x')", "@x", "@y"),
        ("x = a\nreturn [x for y in b]", "[x for", "[y for"),
        ("return a - b", "f(a, b):\n    return a - b", "f(b, a):\n    return b - a"),
        ("return lambda LIMIT=LIMIT: LIMIT", "LIMIT = 1", "LIMIT = 2"),
        ("return [LIMIT for LIMIT in range(LIMIT)]", "LIMIT = 1", "LIMIT = 2"),
        ("return [LIMIT for LIMIT in a], LIMIT", "LIMIT = 1", "LIMIT = 2"),
        ("def g():\n    LIMIT = 5\nreturn LIMIT", "LIMIT = 1", "LIMIT = 2"),
        ("global LIMIT\nLIMIT += 1\nreturn LIMIT", "LIMIT = 1", "LIMIT = 2"),
        ("return a.query('x < @LIMIT')", "LIMIT = 1", "LIMIT = 2"),
        ("from math import sin as g\ng = g(a)\nreturn g", "sin", "cos"),
        ("return size('Lean', 1, 'lean')", "'lean'", "'college'"),
        ("return part('Lean', 0.5)", "0.5", "0.6"),
        ("return column('lean', a)", "lean", "college"),
    ],
)
def test_an_edit_that_only_looks_like_those_counts(changes, body, old, new):
    assert changes(body, old, new)


def test_a_design_passed_as_a_setting_counts_but_for_its_labels():
    def with_prior(*prior):
        return hash_code(partial(hashed, Design(changed_priors=(("lean", Prior(*prior)),))))

    assert with_prior("Lean", 0, 1) == with_prior("Tilt", 0, 1) != with_prior("Lean", 0, 2)
