import runpy
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

SOURCE = Path(__file__).parents[2] / "gallery/_shared/precision.py"
decimals_needed = runpy.run_path(str(SOURCE))["decimals_needed"]


@pytest.mark.parametrize(
    ("values", "usual", "expected"),
    [
        ([], 2, 2),
        ([1234.565, 7], 2, 2),
        ([1.0842, 1.0811, 1.0794], 2, 4),
        ([99.95, 99.99, 100], 1, 2),
        ([0.004, 12.5], 2, 3),
        ([0.1 + 0.2, 0.3], 2, 2),
        ([100.1 - 100, 0.1], 2, 2),
        ([1 / 3, 0.334], 2, 3),
        ([10**30, 10**30 + 1], 0, 0),
    ],
)
def test_decimals_needed(values, usual, expected):
    assert decimals_needed(values, usual) == expected


@given(st.sets(st.decimals(-2, 2, places=7)), st.integers(0, 3))
def test_values_that_differ_read_differently(values, usual):
    step = Decimal(1).scaleb(-decimals_needed(map(float, values), usual))
    assert len({value.quantize(step, ROUND_HALF_UP) for value in values | {Decimal(0)}}) == len(
        values | {0}
    )
