"""Makes each test a phase of `clleak watch`, so that a leak is reported under the test's name.

    clleak watch --fail-on application,status --junit leaks.xml -- pytest
"""

import ctypes
from typing import Iterator, Optional

import pytest

PROCESS = ctypes.CDLL(None)


def mark(function: str, name: Optional[str]) -> None:
    """Does nothing unless the process is watched."""
    if hasattr(PROCESS, function):
        getattr(PROCESS, function)(name.encode(errors="replace") if name else None)


@pytest.fixture(autouse=True)
def clleak_phase(request: pytest.FixtureRequest) -> Iterator[None]:
    """Fixtures of a wider scope are set up before this one, and so belong to no test."""
    mark("clleak_iteration", "test")
    mark("clleak_phase", request.node.nodeid)
    yield
    mark("clleak_phase", None)
