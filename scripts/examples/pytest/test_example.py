"""pytest passes all of these. Under `clleak watch`, test_remembers_its_buffers fails."""

import numpy as np
import pyopencl as cl
import pytest

REMEMBERED = []


@pytest.fixture(scope="session")
def queue():
    return cl.CommandQueue(cl.create_some_context(interactive=False))


def round_trip(queue):
    sent = np.arange(16384, dtype=np.float32)
    received = np.empty_like(sent)
    buffer = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=sent)
    cl.enqueue_copy(queue, received, buffer)
    assert (received == sent).all()
    return buffer


@pytest.mark.parametrize("count", [1, 100])
def test_copies(queue, count):
    for _ in range(count):
        round_trip(queue)


def test_remembers_its_buffers(queue):
    for _ in range(100):
        REMEMBERED.append(round_trip(queue))


def test_copies_again(queue):
    for _ in range(100):
        round_trip(queue)
