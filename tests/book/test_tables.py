import pandas as pd
import pytest

from ballotbook.display import tables


def rule_under(*cells):
    return tables.markdown(pd.DataFrame({"Column": cells})).splitlines()[1]


@pytest.mark.parametrize(
    "cell",
    ["1,234", "over 99 in 100", "R+6 to D+5", "Even", "0.03 v 0.04", "−0.1 (−1.3 to 1.2)", None],
)
def test_a_column_of_figures_is_set_to_the_right(cell):
    assert rule_under("48%", cell) == "| --: |"


@pytest.mark.parametrize("cell", ["Ohio 9", "1 October", "Evenly", "D"])
def test_one_cell_of_words_sets_a_column_to_the_left(cell):
    assert rule_under("48%", cell) == "| :-- |"


def test_an_option_keeps_its_two_hyphens():
    assert tables.escape("win-number --by") == r"win-number \--by"
