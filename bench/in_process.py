"""Times libspvllc beside the translator's library, from a parsed module to a binary in memory.

Means are geometric, over the files that both accept, of each file's best run. The translator does
not verify its input, so libspvllc is timed both without and with LLVM's verifier."""

import argparse
import subprocess
from pathlib import Path
from statistics import geometric_mean

from corpus import CORPORA


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timer", type=Path, required=True, help="in_process.cpp, built")
    parser.add_argument("--sets", default=",".join(CORPORA), help="any of %(default)s")
    parser.add_argument("--runs", default="3")
    arguments = parser.parse_args()

    print("| Set | Files | libspvllc, ms | Verifying too | Translator | Ratio | Verifying too |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in arguments.sets.split(","):
        commands = [[arguments.timer, arguments.runs, file] for file in CORPORA[name].bitcode()]
        runs = [subprocess.run(command, capture_output=True, check=False) for command in commands]
        times = [[float(word) for word in run.stdout.split()] for run in runs if not run.returncode]
        means = [geometric_mean(column) * 1e3 for column in zip(*times, strict=True)]
        figures = [f"{mean:.3f}" for mean in means] + [f"{means[2] / own:.1f}" for own in means[:2]]
        print(f"| {name} | {len(times)} of {len(runs)} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
