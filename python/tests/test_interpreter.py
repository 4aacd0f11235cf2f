"""Long calls leave the interpreter in working order."""

import io
import itertools
import multiprocessing
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

import exactpath as ep

WIDE = ep.Board(["." * 18] * 18, start=(0, 0), target=(-1, -1))
# The search alone never sees that this length has the wrong parity.
ENDLESS = {"length": 301, "config": "none"}


class Flood(io.RawIOBase):
    def read(self, size):
        return b"\n" * size


@pytest.mark.parametrize(
    "call",
    [
        lambda: ep.solve(WIDE, **ENDLESS),
        lambda: ep.longest(WIDE, config="none"),
        lambda: ep.lengths(WIDE, config="none"),
        lambda: ep.count(WIDE, jobs=2),
        lambda: ep.explain(ep.generate(count=1, size=200, walls=15, seed=1)[0], longest=True),
        lambda: ep.solve_many([WIDE] * 5, jobs=2, **ENDLESS),
        lambda: ep.solve_many(itertools.repeat(ep.Case(WIDE))),
        lambda: ep.compare([WIDE], time_limit=1000, jobs=1, **ENDLESS),
        lambda: ep.compare([WIDE], time_limit=1000, jobs=2, **ENDLESS),
        lambda: ep.compare([WIDE], ["none+idle"], {"idle": callable}, time_limit=1000, length=301),
        lambda: list(ep.paths(WIDE)),
        lambda: next(ep.paths(WIDE, sample=1)),
        lambda: ep.generate(count="1G"),
        lambda: ep.generate(size=4, one_path=True, favor_long="1000G"),
        lambda: ep.generate(size=200, walls=15, lengths="hard", node_limit="1000G"),
        lambda: ep.read(Flood()),
    ],
)
def test_ctrl_c_stops_a_long_call(call):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    before = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        call()
    # In CPU time, which a loaded machine does not stretch. It also shows any thread that works on.
    time.sleep(0.2)
    stopped = time.process_time()
    time.sleep(0.2)
    assert stopped - before < 2 * 1.3 and time.process_time() - stopped < 0.1
    assert ep.count(["." * 7] * 7, start=(0, 0), target=(6, 6)).count == 575780564


@pytest.mark.parametrize("call", [ep.solve, lambda board, **keywords: ep.solve_many([board], **keywords)])
def test_another_thread_runs_during_a_solve(call):
    # This thread runs only if the GIL is released, and nothing else ends the call.
    # Not SIGINT, which a process started in the background ignores.
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGALRM])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        call(WIDE, **ENDLESS)


def test_a_panic_is_an_ordinary_exception():
    with pytest.raises(RuntimeError, match="on purpose"):
        ep._native._panic()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_other_processes_solve(method):
    cases = ep.generate(count=20, size=5)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(ep.longest, cases)) == [ep.longest(case) for case in cases]
        assert len(pool.submit(ep.solve_many, cases).result()) == 20
