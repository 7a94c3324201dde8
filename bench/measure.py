"""Times whole processes, and prints tools side by side."""

import argparse
import math
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parents[1]
Command = Callable[[Path], Sequence[str | Path]]
QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


def parse_arguments(description: str | None, sets: Iterable[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--sets", default=",".join(sets), help="any of %(default)s")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--spvllc", type=Path, default=ROOT / "build/bin/spvllc")
    return parser.parse_args()


def seconds(command: Sequence[str | Path]) -> float:
    """Infinite if the command fails. `subprocess` would add much to a millisecond's run."""
    program, environment = shutil.which(command[0]), dict(os.environ)
    if not program:
        raise SystemExit(f"{command[0]} is not installed")
    start = time.perf_counter()
    _, status = os.waitpid(
        os.posix_spawn(program, tuple(command), environment, file_actions=QUIET), 0
    )
    return math.inf if status else time.perf_counter() - start


def peak_megabytes(command: Sequence[str | Path]) -> float:
    """GNU time is the parent, because a child starts with its parent's peak."""
    timed = ["/usr/bin/time", "--format=\n%M", *command]
    return int(subprocess.run(timed, capture_output=True, check=True).stderr.split()[-1]) / 1024


def best_times(tools: Mapping[str, Command], file: Path, runs: int) -> dict[str, float]:
    """A tool's runs come in a row, since its first starts with the caches that another left."""
    return {name: min(seconds(tool(file)) for _ in range(runs)) for name, tool in tools.items()}


def compare(title: str, tools: Mapping[str, Command], files: Sequence[Path], runs: int) -> None:
    """Prints a Markdown table, in which each tool's time is also divided by the first's."""
    times = {file: best_times(tools, file, runs) for file in files}
    common = [file for file in files if max(times[file].values()) < math.inf]
    if not common:
        raise SystemExit(f"{title}: there is no file that every tool accepts")
    largest = max(common, key=os.path.getsize)
    size = geometric_mean(map(os.path.getsize, common)) / 1e3
    print(f"\n{title}: every tool accepts {len(common)} of {len(files)} files, of {size:,.0f} kB\n")
    print("| Tool | Accepts | Time, ms | Ratio | Least ratio | Peak on the largest, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    first = next(iter(tools))
    for name, tool in tools.items():
        accepted = sum(row[name] < math.inf for row in times.values())
        mean = geometric_mean(times[file][name] for file in common)
        ratios = [times[file][name] / times[file][first] for file in common]
        figures = f"{mean * 1e3:.2f} | {geometric_mean(ratios):.1f} | {min(ratios):.1f}"
        print(
            f"| {name} | {accepted} | {figures} | {peak_megabytes(tool(largest)):.0f} |", flush=True
        )
