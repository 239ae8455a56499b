from functools import partial

import pytest


@pytest.fixture(scope="session")
def bench(command):
    return partial(command, "bench")
