import pytest

from tests.hall.halls import Hall


@pytest.fixture
def hall(tmp_path):
    with Hall(tmp_path) as hall:
        yield hall
