"""The size of spvllc's binaries beside the smaller of llc's and llvm-spirv's."""

import math
import subprocess
from pathlib import Path
from statistics import geometric_mean

from corpus import CORPORA
from measure import ROOT, parse_arguments

PEERS: list[list[str | Path]] = [
    ["llc-22", "-O0", "-filetype=obj"],
    [ROOT / ".tools/translator/bin/llvm-spirv-19"],
]


def size(command: list[str | Path], file: Path) -> float:
    done = subprocess.run([*command, file, "-o", "-"], capture_output=True, check=False)
    return math.inf if done.returncode else len(done.stdout)


def main() -> None:
    arguments = parse_arguments(__doc__, CORPORA)

    print("| Set | Files | Geometric mean of the ratio | Highest |\n|---|--:|--:|--:|")
    for name in arguments.sets.split(","):
        ratios = [
            size([arguments.spvllc, "-filetype=obj"], file) / smallest
            for file in CORPORA[name].bitcode()
            if (smallest := min(size(peer, file) for peer in PEERS)) < math.inf
        ]
        print(f"| {name} | {len(ratios)} | {geometric_mean(ratios):.2f} | {max(ratios):.2f} |")


if __name__ == "__main__":
    main()
