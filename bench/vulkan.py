"""Times kernels from spvllc beside the same kernels from glslang, on the first Vulkan device."""

import argparse
import random
import subprocess
import tempfile
from array import array
from pathlib import Path

KERNELS = Path(__file__).resolve().parent / "kernels"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def launches(side: int) -> dict[str, tuple[str, int]]:
    """Each kernel's work-groups and its argument n, for buffers of side x side floats."""
    return {
        "product": (f"{side // 64},{side // 64}", side // 4),
        "reduction": (str(side // 4), side * side),
        "stencil": (f"{side // 16},{side // 16}", side),
    }


def compile_all(spvllc: Path, folder: Path) -> None:
    bitcode = folder / "kernels.bc"
    run(
        "clang-22",
        "--target=spirv64",
        "-O2",
        "-emit-llvm",
        "-c",
        KERNELS / "kernels.cl",
        "-o",
        bitcode,
    )
    options = ["--target-env=vulkan1.3", f"--reflect={folder / 'kernels.json'}"]
    run(spvllc, *options, bitcode, "-o", folder / "kernels.spv")
    for source in KERNELS.glob("*.comp"):
        names = ["-e", source.stem, "--source-entrypoint", "main"]
        output = folder / f"{source.stem}.spv"
        run("glslangValidator", "--target-env", "vulkan1.3", *names, source, "-o", output)


def compare(host: Path, folder: Path, side: int, runs: int) -> None:
    # Small whole numbers, so that the results agree however the sums are fused or ordered.
    for name in "ab":
        (folder / name).write_bytes(bytes(array("f", random.choices(range(4), k=side + 1))) * side)
    print("| Kernel | spvllc, ms | glslang, ms | Ratio |\n|---|--:|--:|--:|")
    for kernel, (groups, n) in launches(side).items():
        times: dict[str, list[float]] = {"kernels": [], kernel: []}
        results = set()
        # The modules take turns, so that a busy moment does not fall on one alone.
        for module in [*times] * runs:
            (folder / "c").write_bytes(bytes(4 * side * side))
            files = [folder / f"{module}.spv", folder / "kernels.json"]
            buffers = [folder / name for name in "abc"]
            said = run(host, "-g", groups, "-t", "10", *files, kernel, *buffers, str(n))
            seconds, device = said.split(maxsplit=1)
            times[module].append(float(seconds))
            results.add((folder / "c").read_bytes())
        if len(results) != 1 or not any(results.pop()):
            raise SystemExit(f"the two versions of {kernel} do not give the same results")
        ours, theirs = map(min, times.values())
        print(f"| {kernel} | {ours * 1e3:.3f} | {theirs * 1e3:.3f} | {ours / theirs:.2f} |")
    print(f"\nOn {device}", end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spvllc", type=Path, required=True, help="vulkan-host lies beside it")
    parser.add_argument("--side", type=int, default=512, help="of the buffers; try 8192 on a GPU")
    parser.add_argument("--runs", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        compile_all(arguments.spvllc, Path(name))
        compare(
            arguments.spvllc.with_name("vulkan-host"), Path(name), arguments.side, arguments.runs
        )


if __name__ == "__main__":
    main()
