"""The ways to measure a command. Each gives the result of one row."""

import re
import resource
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROUNDS = 3
# No further round starts once a row has taken this long.
ROW_SECONDS = 3
COMMAND_SECONDS = 30


class Fault(Exception):
    """A row has no figure; the message says why."""


@dataclass
class Result:
    text: str
    # How many times as fast Ferz is, where there is a rival.
    ratio: float | None = None


@dataclass
class Run:
    out: str
    err: str
    cpu: float
    wall: float

    def stat(self, key: str) -> str | None:
        found = re.search(rf"(?m)^{key}: (\S+)", self.err)
        return found[1] if found else None


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(
    command: str, source: Path | None = None, statuses: tuple[int, ...] = (0,), timeout: int | None = COMMAND_SECONDS
) -> Run:
    """Runs `command` without a shell, with the file `source` as its input."""
    words, given = shlex.split(command), source.read_bytes() if source else b""
    cpu, wall = cpu_seconds(), time.perf_counter()
    try:
        done = subprocess.run(words, input=given, capture_output=True, timeout=timeout, check=False)
    except subprocess.TimeoutExpired:
        raise Fault(f"{Path(words[0]).name} gave no answer in {timeout} s") from None
    cpu, wall = cpu_seconds() - cpu, time.perf_counter() - wall
    if done.returncode not in statuses:
        raise Fault(f"{Path(words[0]).name} ended with status {done.returncode}: {done.stderr.decode()[-120:]}")
    return Run(done.stdout.decode(), done.stderr.decode(), cpu, wall)


def in_turns(*jobs: Callable[[], Run], rounds: int = ROUNDS) -> list[list[Run]]:
    """The runs of each job."""
    runs: list[list[Run]] = [[] for _ in jobs]
    start = time.perf_counter()
    while len(runs[0]) < rounds and time.perf_counter() - start < ROW_SECONDS:
        for job, its_runs in zip(jobs, runs):
            its_runs.append(job())
    return runs


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.1f}×" if ratio >= 10 else f"{ratio:.2f}×"


def race(
    ours: str,
    rival: str,
    *,
    wall: bool = False,
    reported: bool = False,
    answer: Callable[[str], object] | None = str.strip,
    source: Path | None = None,
    rounds: int = ROUNDS,
) -> Result:
    """Best time against best time. `answer` gives the part of an output on which both must agree.

    With `reported`, a side's time is the `seconds` that it prints, which leave out starting up.
    """
    sides = in_turns(lambda: run(ours, source), lambda: run(rival, source), rounds=rounds)
    if answer and len({answer(one.out) for side in sides for one in side}) > 1:
        raise Fault("the answers differ")

    def seconds(one: Run) -> float:
        return float(one.stat("seconds") or "") if reported else one.wall if wall else one.cpu

    mine, theirs = (min(map(seconds, side)) for side in sides)
    text = f"{duration(mine)} against {duration(theirs)}"
    nodes = [f"{int(count):,}" for side in sides if (count := side[0].stat("nodes"))]
    if len(nodes) == 2:
        text += f"; {nodes[0]} nodes against {nodes[1]}"
    return Result(text, theirs / mine)


def cpu_times(commands: list[str]) -> Result:
    """For work that has no rival here: the best time of each command."""
    if not commands:
        raise Fault("its files are missing")
    best = [min(one.cpu for one in in_turns(partial(run, command))[0]) for command in commands]
    if len(best) > 12:
        return Result(f"{duration(statistics.median(best))} at the median, {duration(max(best))} at worst")
    return Result(", ".join(map(duration, best)))


def time_per_node(command: str) -> Result:
    [runs] = in_turns(lambda: run(f"{command} --stats --time-limit 1", statuses=(0, 3)), rounds=2)
    best = min(float(one.stat("seconds") or "") / int(one.stat("nodes") or "") for one in runs)
    return Result(f"{1e9 * best:.2f} ns a node, {runs[0].stat('engine')} engine")


def start_to_exit(command: str) -> Result:
    # Waiting with a timeout polls, which would add up to a millisecond.
    [runs] = in_turns(lambda: run(command, timeout=None), rounds=101)
    return Result(f"{duration(statistics.median(one.wall for one in runs))}, median of {len(runs)}")


def peak_memory(command: str) -> Result:
    kibibytes = int(run(f"/usr/bin/time -f %M {command}").err.split()[-1])
    return Result(f"{kibibytes / 1024:.1f} MiB")
