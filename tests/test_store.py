"""Real edits, in a copy of the tree. No hash is mocked."""

import re
import shutil
import textwrap

import pytest

SAMPLE = '''
from functools import partial

import pandas as pd

from ballotbook.reads import data_file
from ballotbook.store import Artifact, cached, remembered

FACTOR = 2
UNUSED = 1


@remembered
def numbers():
    return pd.read_csv(data_file("numbers.csv"))[["x"]]


@cached
def tidy():
    return numbers()


def read():
    print("read")
    return {"given": tidy()}


def read_again():
    return {"given": numbers()}


def scale(plus, tables):
    """Twice over."""
    print("built")
    return {"scaled": tables["given"] * FACTOR + plus}


def copy(_):
    return FIRST.load()


FIRST = Artifact("sample/first", read, partial(scale, 0))
SECOND = Artifact("sample/second", build=copy, needs=(FIRST,))
TWIN = Artifact("sample/twin", read_again)
'''
LOAD = """
from ballotbook.sample import SECOND, TWIN
print(SECOND.load()["scaled"]["x"].item(), TWIN.load()["given"]["x"].item())
"""


@pytest.fixture
def load(tree):
    """What loading a small chain of artifacts does and gives, once it has been built."""
    (tree.package / "sample.py").write_text(SAMPLE)
    (tree.data / "numbers.csv").write_text("x,remark\n1,one\n")

    def load():
        return " ".join(tree.printed(LOAD, BALLOTBOOK_CACHE=str(tree.home / "cache")))

    assert load() == "read built 2 1"
    return load


def test_only_an_edit_that_can_matter_rebuilds(tree, load):
    tree.edit("sample.py", "Twice over.", "Doubled.")
    tree.edit("sample.py", "FACTOR = 2\nUNUSED = 1", "FACTOR = (2)  # why\nUNUSED = 7")
    assert load() == "2 1"
    tree.edit("sample.py", "FACTOR = (2)", "FACTOR = 3")
    assert load() == "read built 3 1"
    tree.edit("sample.py", "partial(scale, 0)", "partial(scale, 10)")
    assert load() == "read built 13 1"
    tree.edit("sample.py", "UNUSED = 7", "FACTOR += 1")
    assert load() == "read built 14 1"


def test_an_edit_to_data_or_a_reader_rebuilds_only_if_the_inputs_change(tree, load):
    tree.edit("data/numbers.csv", "one", "uno")
    assert load() == "read 2 1"
    tree.edit("data/numbers.csv", "1,", "5,")
    assert load() == "read built 10 5"
    tree.edit("sample.py", "    return numbers()\n", "    return numbers() + 1\n")
    assert load() == "read built 12 5"


def test_each_edit_in_one_process_is_seen_and_stored_as_it_was_read(tree, load):
    edits = """
from ballotbook.paths import DATA
for number in (1, 2, 3, 2):
    (DATA / "numbers.csv").write_text(f"x\\n{number}\\n")
""" + textwrap.indent(LOAD, "    ")
    printed = tree.printed(edits, BALLOTBOOK_CACHE=str(tree.home / "cache"))
    assert " ".join(printed) == "read 2 1 read built 4 2 read built 6 3 read built 4 2"
    assert load() == "4 2"


@pytest.mark.parametrize(
    ("edited_reader", "number_afterwards"),
    [
        ("table = pd.read_csv(path); path.write_text('x\\n7')", 7),
        ("path.write_text('x\\n7'); table = pd.read_csv(path)", 5),
    ],
)
def test_a_file_edited_during_a_build_leaves_no_wrong_table(
    tree, load, edited_reader, number_afterwards
):
    tree.edit(
        "sample.py",
        'return pd.read_csv(data_file("numbers.csv"))[["x"]]',
        f"""path = data_file("numbers.csv")
    table = pd.read_csv(path)
    if (signal := path.with_name("interrupt")).exists():
        signal.unlink(); {edited_reader}
    return table[["x"]]""",
    )
    (tree.data / "numbers.csv").write_text("x\n5")
    (tree.data / "interrupt").touch()
    load()
    (tree.data / "numbers.csv").write_text(f"x\n{number_afterwards}")
    assert load().endswith(f"{2 * number_afterwards} {number_afterwards}")


def test_a_fit_cannot_be_remembered_past_its_own_rebuilding(tree, load):
    tree.edit(
        "sample.py", "def copy(_):", "def copy(_):\n    return held()\n@remembered\ndef held():"
    )
    with pytest.raises(AssertionError, match="held loads sample/first"):
        load()


def test_a_damaged_file_or_key_is_rebuilt_and_never_served(tree, load):
    folder = tree.data / "fitted" / "sample" / "first"
    table, key = folder / "scaled.parquet", folder / "key.json"
    (kept,) = (tree.home / "cache" / "tables").glob("tidy-*/table.parquet")
    kept.write_bytes(kept.read_bytes()[:50])
    for damage in (
        lambda: table.write_bytes(table.read_bytes()[:20] + bytes(8) + table.read_bytes()[28:]),
        lambda: table.unlink(),
        lambda: key.write_text("<<<<<<< HEAD\n" + key.read_text()),
    ):
        damage()
        assert load() == "read built 2 1"


def test_a_failed_build_keeps_the_old_tables_but_never_serves_them(tree, load):
    tree.edit("sample.py", "FACTOR = 2", "FACTOR = None")
    with pytest.raises(AssertionError, match="TypeError"):
        load()
    tree.edit("sample.py", "FACTOR = None", "FACTOR = 2")
    assert load() == "2 1"


def test_a_need_that_is_not_declared_is_an_error(tree, load):
    tree.edit("sample.py", ", needs=(FIRST,)", "")
    with pytest.raises(AssertionError, match="must list it in `needs`"):
        load()


def test_comments_labels_local_names_credits_and_moving_a_file_leave_every_fit_current(tree):
    tree.edit("races/design.py", "\nSTEPS", "\n# A remark.\nSTEPS")
    tree.edit("turnout/design.py", '("More graduates"', '("More degrees"')
    tree.edit("turnout/design.py", '("Part closed of', '("Part made up of')
    evidence = tree.package / "turnout" / "evidence.py"
    evidence.write_text(re.sub(r"\bapart\b", "centred", evidence.read_text("utf-8")), "utf-8")
    tree.edit("data/sources.toml", 'publisher = "', '# A remark.\npublisher = "The ')
    tree.edit("data/2026/cycle.toml", "as_of = 2026-11-02", "as_of = 2026-10-15  # earlier")
    shutil.move(tree.package / "polls" / "average.py", tree.package / "stats" / "boxes.py")
    for file in tree.package.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        file.write_text(text.replace(".polls.average ", ".stats.boxes "), encoding="utf-8")
    assert tree.stale() == set()


@pytest.mark.parametrize(
    ("path", "old", "new", "stale", "current"),
    [
        ("polls/design.py", '", 0.07, ', '", 0.08, ', "2026/poll-noise", "turnout/2026/prior"),
        ("races/design.py", 'state", 0.04', 'state", 0.05', "2018/race-errors", "votes/2018"),
        ("stats/sampling.py", "tune=150", "tune=160", "2026/poll-errors", "voters"),
        ("calendar.py", "date(year, 9, 1)", "date(year, 9, 2)", "turnout/2018/places", "voters"),
        ("history/county_units.py", "VINTAGE = ", "VINTAGE = 1 + ", "turnout/history", "voters"),
        ("data/2026/race_polls.csv", ",800,", ",900,", "replay", "2026/poll-errors"),
    ],
)
def test_a_real_edit_reaches_what_depends_on_it_and_no_more(tree, path, old, new, stale, current):
    tree.edit(path, old, new)
    found = {name.removeprefix("races/") for name in tree.stale()}
    assert stale in found and current not in found
