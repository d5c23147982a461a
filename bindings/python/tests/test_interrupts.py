"""Long work lets other threads run, and stops at a real SIGINT."""

import os
import signal
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest

import retrotab
from retrotab._positions import read_batch

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")


@contextmanager
def interrupted_once(has_begun):
    """Sends SIGINT from another thread, which can only run if the GIL has been released."""
    finished = threading.Event()

    def send():
        while not finished.is_set():
            if has_begun():
                return os.kill(os.getpid(), signal.SIGINT)
            time.sleep(0.001)

    # A shell starts its background jobs with SIGINT ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    sender = threading.Thread(target=send)
    sender.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        finished.set()
        sender.join()
        signal.signal(signal.SIGINT, handler)


def scores(side):
    return np.random.default_rng(1).integers(100_000, size=(2, side, side))


def test_build_in_memory():
    # `__setitem__` runs no Python code, so only the build itself can notice the signal.
    totals = {}
    with interrupted_once(lambda: totals):
        retrotab.build_staircase(
            *scores(16), encoding="small", threads=1, progress=totals.__setitem__
        )
    assert all(done < total for done, total in totals.items())


def test_build_to_a_file(tmp_path):
    with interrupted_once((tmp_path / "grid.rtab.partial").exists):
        retrotab.build_staircase(*scores(16), encoding="small", path=tmp_path / "grid.rtab")
    assert not (tmp_path / "grid.rtab").exists()


def test_batch():
    # The native call, because only its caller can see how much of the output was filled.
    table = retrotab.build_tictactoe(3, 4, encoding="small")._table
    board = np.int8([1, 1, 1] + [0] * 9)
    batch, _ = read_batch(table, np.broadcast_to(board, (10_000_000, 12)), "X")
    values = np.full(batch.size, 99, np.int64)
    with interrupted_once(lambda: values[0] != 99):
        table.values(batch, values)
    assert values[-1] == 99


def test_a_sample_whose_draws_nearly_all_miss():
    table = retrotab.build_tictactoe(3, 7, line=2, rule="classic", encoding="tiny")
    started = time.monotonic()
    with interrupted_once(lambda: time.monotonic() > started + 0.05):
        table.sample(20_000_000)
