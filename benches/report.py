"""Turns results into the table and the chart of the manual."""

import math
import os
import platform
import re
from html import escape
from pathlib import Path

from cases import PYTHON
from measure import Fault, Result, run, times

PAGE, CHART = Path("docs/performance.md"), Path("docs/performance.svg")
HEADER = "| Work | Times as fast | Measured |\n|---|--:|---|"
WIDTH, PLOT_LEFT, PLOT_RIGHT, TOP, LINE = 960, 480, 890, 56, 22
WIN, LOSS = "#1f6fb2", "#c8500a"


def table_row(name: str, result: Result) -> str:
    text = " ".join(result.text.split()).replace("|", r"\|")
    return f"| {name} | {times(result.ratio) if result.ratio else ''} | {text} |"


def version(command: str) -> str:
    try:
        done = run(command)
    except (Fault, OSError):
        return "not found"
    found = re.search(r"\d+\.\d+\.\d+", done.out + done.err)
    return found[0] if found else "unknown"


def setting() -> str:
    """The machine and the versions of the tools."""
    cpus = Path("/proc/cpuinfo")
    details = cpus.read_text() if cpus.exists() else ""
    cpu = re.search(r"model name\s*: (.*)", details)
    vectors = " with AVX-512" if " avx512f" in details else " with AVX2" if " avx2" in details else ""
    tools = {"rustc": "rustc -V", "GCC": "gcc -dumpfullversion", "Gecode": "fzn-gecode -help"}
    tools |= {"MiniZinc": "minizinc --version", "Python": f"{PYTHON} -V"}
    versions = [f"{name} {version(command)}" for name, command in tools.items()]
    versions += Path("benches/requirements.txt").read_text().replace("==", " ").splitlines()
    machine = f"{cpu[1] if cpu else platform.machine()}{vectors}, {os.cpu_count()} logical CPUs, {platform.system()}"
    return f"Machine: {machine}.\nTools: {', '.join(versions)}."


def chart(ratios: dict[str, float]) -> str:
    """A bar from 1× to each ratio, on a log scale."""
    powers = [math.log10(ratio) for ratio in ratios.values()]
    low, high = math.floor(min([-1, *powers])), math.ceil(max([1, *powers]))
    bottom = TOP + LINE * len(ratios)

    def x(power: float) -> float:
        return round(PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (power - low) / (high - low), 1)

    def text(left: float, top: float, anchor: str, words: str, colour: str = "#222") -> str:
        return f'<text x="{left:g}" y="{top}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 12}" font-family="sans-serif" font-size="13">',
        "<title>How many times as fast Ferz is, on a log scale</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        text(x(0) - 8, 22, "end", "← Ferz is slower", LOSS),
        text(x(0) + 8, 22, "start", "Ferz is faster →", WIN),
    ]
    for power in range(low, high + 1):
        parts.append(f'<path d="M{x(power)} {TOP - 4}V{bottom}" stroke="{"#ddd" if power else "#222"}"/>')
        parts.append(text(x(power), TOP - 10, "middle", f"{10**power:,g}×"))
    for index, (name, ratio) in enumerate(ratios.items()):
        top, end = TOP + LINE * index, x(math.log10(ratio))
        parts.append(text(PLOT_LEFT - 12, top + 15, "end", name))
        parts.append(f'<path d="M{x(0)} {top + 11}H{end}" stroke="{WIN if ratio >= 1 else LOSS}" stroke-width="14"/>')
        parts.append(text(max(end, x(0)) + 6, top + 15, "start", times(ratio)))
    return "\n".join([*parts, "</svg>\n"])


def rewrite(part: str, text: str) -> None:
    page, start, end = PAGE.read_text(), f"<!-- {part}: start -->", f"<!-- {part}: end -->"
    PAGE.write_text(f"{page[: page.index(start)]}{start}\n{text}\n{page[page.index(end) :]}")


def publish(results: dict[str, Result], machine: str) -> None:
    table = "\n".join([HEADER, *(table_row(name, result) for name, result in results.items())])
    rewrite("figures", f"![The ratios of the table, on a log scale]({CHART.name})\n\n{table}\n\n{machine}")
    CHART.write_text(chart({name: result.ratio for name, result in results.items() if result.ratio}))
