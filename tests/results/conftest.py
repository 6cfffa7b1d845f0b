import pytest

import basketry as bk
from tests import cases


@pytest.fixture(params=range(24))
def case(request):
    """Seeded baskets, and their rules under seeded options."""
    baskets = cases.baskets(request.param)
    options = cases.rule_options(request.param, baskets) if request.param % 2 else {"min_count": 1}
    return baskets, bk.mine(baskets, **options)


@pytest.fixture
def reopened(tmp_path):
    def reopen(result):
        result.write(tmp_path / "result.parquet")
        return bk.load(tmp_path / "result.parquet")

    return reopen
