import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.nn.device import select_device


@pytest.fixture(scope="session")
def gpu():
    try:
        return select_device(0)
    except UserError as error:
        pytest.skip(str(error))
