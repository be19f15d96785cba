"""Times the forms of one case in turns."""

from __future__ import annotations

import math
import threading
import time
import timeit
from dataclasses import dataclass
from pathlib import Path

from libraries import Form

BATCH_SECONDS = 3e-4  # Quick calls are timed in batches this long.
TURN_SECONDS = 4e-3
ROUND_SECONDS = 0.016  # A form slower than this sits out rounds, once it has had two turns.
LEAST_TURNS = 2


def other_threads_run() -> bool:
    for task in Path("/proc/self/task").iterdir():
        try:
            state = (task / "stat").read_text().rpartition(")")[2].split()[0]
        except OSError:  # The thread has just ended.
            continue
        if state == "R" and int(task.name) != threading.get_native_id():
            return True
    return False


def wait_for_idle_threads() -> None:
    deadline = time.monotonic() + 5
    while other_threads_run():
        if time.monotonic() > deadline:
            raise RuntimeError("a library's threads never stop spinning; unset OMP_WAIT_POLICY")
        time.sleep(5e-4)


@dataclass
class Entrant:
    library: str
    form: Form
    best: float = math.inf
    spent: float = 0
    turns: int = 0

    def take_turn(self) -> None:
        # `y` is dropped inside the timing: freeing a result is part of its cost.
        timer = timeit.Timer(f"{self.form.code}; del y", globals=self.form.names)
        wait_for_idle_threads()
        end = self.spent + TURN_SECONDS
        calls = 0
        # A call that follows a pause wakes the threads, so where time allows, another follows it.
        while self.spent < end or (calls < 2 and self.best < ROUND_SECONDS):
            batch = max(1, int(BATCH_SECONDS / self.best))
            seconds = timer.timeit(batch)
            self.best = min(self.best, seconds / batch)
            self.spent += seconds
            calls += batch
        self.turns += 1


def race(entrants: list[Entrant], rounds: int) -> None:
    for _ in range(rounds):
        for entrant in entrants:
            if entrant.turns < LEAST_TURNS or entrant.spent < ROUND_SECONDS * rounds:
                entrant.take_turn()
