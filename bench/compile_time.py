"""Times spvllc beside llc and llvm-spirv, from bitcode to a binary module.

Means are geometric, over the files that every tool accepts, of each file's best run."""

import tempfile
from pathlib import Path

from corpus import CORPORA
from measure import Command, compare, parse_arguments

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    arguments = parse_arguments(__doc__, CORPORA)

    def writing(*command: str | Path) -> Command:
        return lambda file: [*command, file, "-o", Path(scratch, "out.spv")]

    tools = {
        "spvllc": writing(arguments.spvllc),
        "spvllc -j1": writing(arguments.spvllc, "-j1"),
        "llc 22 -O0": writing("llc-22", "-O0", "-filetype=obj"),
        "llvm-spirv 19": writing(ROOT / ".tools/translator/bin/llvm-spirv-19"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sets.split(","):
            corpus = CORPORA[name]
            compare(f"{name} ({corpus.package})", tools, corpus.bitcode(), arguments.runs)


if __name__ == "__main__":
    main()
