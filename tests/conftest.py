import os

import pytest
from hypothesis import settings

from tests.support.calc import HOW_TO_GET_IT, find_calc, running_calc

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def calc():
    installed = find_calc()
    if installed is None:
        (pytest.fail if os.environ.get("REQUIRE_LIBREOFFICE") else pytest.skip)(HOW_TO_GET_IT)
    with running_calc(*installed) as running:
        yield running
