"""Memory, threads, processes and the module's symbols."""

import os
import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tilecast as tc

MIB = 1 << 20


def ones(size):
    return tc.add(np.broadcast_to(np.uint8(0), size), 1)


def test_a_freed_result_is_reused_and_a_live_one_is_not():
    tc.empty_cache()
    view = ones(4 * MIB)[5:]
    other = ones(4 * MIB)
    assert not np.shares_memory(view, other)
    assert tc.empty_cache() == 0
    del other
    other = ones(4 * MIB)
    assert tc.empty_cache() == 0
    del other
    assert 4 * MIB <= tc.empty_cache() < 5 * MIB


@pytest.mark.parametrize(("size", "count", "most"), [(MIB, 20, 9), (100 * MIB, 3, 256)])
def test_the_cache_is_bounded(size, count, most):
    tc.empty_cache()
    results = [ones(size) for _ in range(count)]
    del results
    assert 0 < tc.empty_cache() <= most * MIB


def test_a_large_result_is_an_ordinary_array():
    result = ones(2 * MIB)
    assert result.flags.owndata and result.base is None
    result.resize(3 * MIB, refcheck=False)
    assert result[: 2 * MIB].all() and not result[2 * MIB :].any()
    result.resize(3, refcheck=False)
    assert result.tolist() == [1, 1, 1]


def test_an_impossible_result_is_a_memory_error_that_leaves_numpy_alone():
    with pytest.raises(MemoryError):
        ones(1 << 55)
    np.empty(4 * MIB)
    assert tc.empty_cache() == 0


def test_inputs_are_not_copied():
    x = np.ones((1024, 2048), np.float32)[::-1, ::2].T
    out = np.empty(x.shape, x.dtype)
    tracemalloc.start()
    tc.add(x, x, alpha=np.float32(2), out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4 and (out == 3).all()


def test_calls_leak_no_references():
    x = np.ones(3)
    before = sys.getrefcount(x)
    for alpha in (2, np.float32(2)):
        tc.add(x, x, alpha=alpha, out=x)
    assert sys.getrefcount(x) == before


def test_threads_may_call_at_once():
    def work(number):
        x = np.full(MIB // 2, number, np.int32)
        return all((tc.add(x, step) == number + step).all() for step in range(10))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(4)))


def test_a_large_call_releases_the_gil():
    x = np.ones(4 * MIB, np.float32)
    go, ran = threading.Event(), threading.Event()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The other thread then runs only if the call lets it.
    try:
        threading.Thread(target=lambda: (go.wait(), ran.set())).start()
        go.set()
        assert any(tc.add(x, 1, out=x) is x and ran.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_go_on():
    ones(16 * MIB)
    child = os.fork()
    if child == 0:
        status = 1
        try:
            signal.alarm(60)
            status = int(not ones(16 * MIB).all())
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


def test_the_thread_limit():
    before = tc.get_num_threads()
    tc.set_num_threads(before + 1)
    assert tc.get_num_threads() == before + 1
    tc.set_num_threads(before)
    with pytest.raises(ValueError, match="at least 1"):
        tc.set_num_threads(0)


def test_only_the_entry_point_is_exported():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", tc._core.__file__], text=True)
    assert listing.split()[2::3] == ["PyInit__core"]


def test_numpy_is_the_only_dependency():
    code = (
        "import sys; sys.modules.update(torch=None, ml_dtypes=None); import numpy, tilecast;"
        "print(tilecast.add(numpy.float32(1), 2))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "3.0\n"
