"""A shoe that reports each card once, and the readers that repeat one."""

import pytest

from faro_table.sim.readers.talkers import LineTwin
from tests.table.shoes import Shoe


@pytest.fixture
def shoe(table, tmp_path):
    return Shoe(table, tmp_path)


@pytest.fixture(params=["rdm6300", "parallax", "pn532", "line"])
def repeater(request, table, tmp_path):
    return Shoe(table, tmp_path, request.param, LineTwin(interval=1.0) if request.param == "line" else None)
