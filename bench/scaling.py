"""How many times more processor time and memory a module of ten times the size takes."""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

from measure import ROOT, peak_megabytes
from shapes import SHAPES

Command = list[str | Path]


def processor_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def instructions(command: Command) -> int:
    """Unlike time, it does not depend on the processor's caches."""
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    report = subprocess.run([*counter, *command], capture_output=True, check=True).stderr
    return int(report.split()[-1].replace(b",", b""))


def growth(small: Command, large: Command, arguments: argparse.Namespace) -> str:
    if arguments.instructions:
        return f"{instructions(large) / instructions(small):.1f}"
    time, more_time = (
        min(processor_seconds(command) for _ in range(arguments.runs)) for command in (small, large)
    )
    memory = peak_megabytes(large) / peak_megabytes(small)
    return f"{more_time / time:.1f}, {memory:.1f} ({more_time * 1e3:.0f} ms)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--shrink", type=int, default=1, help="divides every size")
    parser.add_argument("--instructions", action="store_true", help="count them, with valgrind")
    parser.add_argument("--spvllc", type=Path, default=ROOT / "build/bin/spvllc")
    parser.add_argument("--keep", type=Path, help="a folder to leave the modules in")
    arguments = parser.parse_args()

    print("| Shape | Larger size | OpenCL | Vulkan | Reader |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.shapes:
            generate, size = SHAPES[name]
            size //= arguments.shrink
            commands: list[list[Command]] = []
            for n in (size, 10 * size):
                stem = Path(arguments.keep or scratch, f"{name.replace(' ', '-')}-{n}")
                bitcode, module = stem.with_suffix(".bc"), stem.with_suffix(".spv")
                text = 'target triple = "spirv64"\n' + "\n".join(generate(n)) + "\n"
                subprocess.run(["llvm-as-22", "-o", bitcode], input=text.encode(), check=True)
                tool: Command = [arguments.spvllc, "-j1"]
                commands.append(
                    [
                        [*tool, bitcode, "-o", module],
                        [*tool, bitcode, "--target-env=vulkan1.3", "-filetype=null"],
                        [*tool, "-r", module, "-o", "/dev/null"],
                    ]
                )
            cells = [growth(a, b, arguments) for a, b in zip(*commands, strict=True)]
            print(f"| {name} | {10 * size:,} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
