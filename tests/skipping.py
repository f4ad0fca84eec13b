"""What CI must have, and a developer's machine may lack."""

import os

import pytest


def skip_outside_ci(reason):
    """In CI the test fails, since a skip would pass there unseen."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
