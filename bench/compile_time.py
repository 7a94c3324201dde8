"""Times spvllc beside llc and llvm-spirv: bitcode to a binary, with debug information, and as text.

Means are geometric, over the files that every tool accepts, of each file's best run."""

import subprocess
import tempfile
from pathlib import Path

from corpus import CORPORA
from measure import ROOT, Command, compare, parse_arguments


def as_text(bitcode: Path) -> Path:
    subprocess.run(["llvm-dis-22", bitcode], check=True)
    return bitcode.with_suffix(".ll")


def main() -> None:
    arguments = parse_arguments(__doc__, CORPORA)

    def writing(*command: str | Path) -> Command:
        return lambda file: [*command, file, "-o", Path(scratch, "out.spv")]

    translator = {"llvm-spirv 19": writing(ROOT / ".tools/translator/bin/llvm-spirv-19")}
    binary = {
        "spvllc": writing(arguments.spvllc),
        "spvllc -j1": writing(arguments.spvllc, "-j1"),
        "spvllc, for Vulkan": writing(arguments.spvllc, "--target-env=vulkan1.3"),
        "llc 22 -O0": writing("llc-22", "-O0", "-filetype=obj"),
    }
    debug = {
        "spvllc, OpenCL.DebugInfo.100": writing(arguments.spvllc, "--debug-info=ocl-100"),
        "spvllc, lines": writing(arguments.spvllc),
    }
    text = {
        "spvllc": writing(arguments.spvllc, "-filetype=asm"),
        "llc 22 -O0": writing("llc-22", "-O0"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sets.split(","):
            corpus, runs = CORPORA[name], arguments.runs
            title = f"{name} ({corpus.package})"
            compare(title, binary | translator, corpus.bitcode(), runs)
            compare(f"{title}, with -g", debug | translator, corpus.bitcode("-g"), runs)
            compare(f"{title}, as text", text, list(map(as_text, corpus.bitcode())), runs)


if __name__ == "__main__":
    main()
