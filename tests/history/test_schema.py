import numpy as np
import pandas as pd
import pytest

from ballotbook.history.schema import FLAG, TEXT, WHOLE, checked, one_of, share

COLUMNS = {"id": TEXT, "year": WHOLE, "won": FLAG, "party": one_of("D", "R"), "share": share(True)}
SOUND = {
    "spare": 0, "id": ["b", "a"], "year": 2020.0, "won": True, "party": "D", "share": [0.4, np.nan],
    "known_on": "2020-12-31",
}  # fmt: skip


def test_a_checked_table_has_its_columns_typed_and_its_rows_in_order():
    table = checked(pd.DataFrame(SOUND), ["id"], **COLUMNS)
    assert list(table) == [*COLUMNS, "known_on"]
    assert list(table["id"]) == ["a", "b"]
    assert [table[name].dtype.kind for name in ("year", "known_on")] == ["i", "M"]


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"id": ["a", "a"]}, "share a key"),
        ({"id": ["a", None]}, "id holds"),
        ({"won": [True, None]}, "won holds"),
        ({"party": "I"}, "party holds"),
        ({"share": 40}, "share holds"),
        ({"known_on": None}, "known_on holds"),
    ],
)
def test_a_wrong_value_is_refused(change, rule):
    with pytest.raises(ValueError, match=rule):
        checked(pd.DataFrame(SOUND | change), ["id"], **COLUMNS)
