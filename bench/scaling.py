"""How many times more processor time and memory a module of ten times the size takes."""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

from measure import peak_megabytes
from shapes import SHAPES

ROOT = Path(__file__).resolve().parents[1]
Cost = tuple[float, float]


def processor_seconds(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost(command: list[str | Path], runs: int) -> Cost:
    return min(processor_seconds(command) for _ in range(runs)), peak_megabytes(command)


def growth(small: list[str | Path], large: list[str | Path], runs: int) -> str:
    try:
        (time, memory), (more_time, more_memory) = cost(small, runs), cost(large, runs)
    except subprocess.CalledProcessError as error:
        return "refused" if error.returncode == 1 else "CRASHED"
    return f"{more_time / time:.1f}, {more_memory / memory:.1f} ({more_time * 1e3:.0f} ms)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--spvllc", type=Path, default=ROOT / "build/bin/spvllc")
    parser.add_argument("--keep", type=Path, help="a folder to leave the modules in")
    arguments = parser.parse_args()

    print("| Shape | Larger size | OpenCL | Vulkan | Reader |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.shapes:
            generate, size = SHAPES[name]
            commands: list[list[list[str | Path]]] = []
            for n in (size, 10 * size):
                stem = Path(arguments.keep or scratch, f"{name.replace(' ', '-')}-{n}")
                bitcode, module = stem.with_suffix(".bc"), stem.with_suffix(".spv")
                text = 'target triple = "spirv64"\n' + "\n".join(generate(n)) + "\n"
                subprocess.run(["llvm-as-22", "-o", bitcode], input=text.encode(), check=True)
                tool: list[str | Path] = [arguments.spvllc, "-j1"]
                commands.append(
                    [
                        [*tool, bitcode, "-o", module],
                        [*tool, bitcode, "--target-env=vulkan1.3", "-filetype=null"],
                        [*tool, "-r", module, "-o", "/dev/null"],
                    ]
                )
            cells = [growth(a, b, arguments.runs) for a, b in zip(*commands, strict=True)]
            print(f"| {name} | {10 * size:,} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
