import os
import random

import pytest

os.environ.setdefault("PORTAKERN_DEVICE", "cpu")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture
def rng():
    return random.Random(20)
