import pytest

import basketry as bk
from basketry import synthetic


@pytest.fixture(scope="session")
def orders():
    return synthetic.orders()


@pytest.fixture(scope="session")
def sample(orders):
    return bk.read(orders)


@pytest.fixture(scope="session")
def groceries(shared):
    return bk.read(shared / "data/groceries.csv")


@pytest.fixture(scope="session")
def online_retail(shared):
    return bk.read(shared / "data/online_retail.csv.gz")
