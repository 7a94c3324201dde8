"""Times spvllc reading SPIR-V: -r beside llvm-spirv -r, and disassembly beside spirv-dis.

llvm-spirv writes the modules, so that it can certainly read them. Means are geometric, over the
files that every tool accepts, of each file's best run."""

import subprocess
import tempfile
from pathlib import Path

from corpus import CORPORA, Corpus
from measure import ROOT, Command, compare, parse_arguments

TRANSLATOR = ROOT / ".tools/translator/bin/llvm-spirv-19"


def modules(corpus: Corpus) -> list[Path]:
    files = {bitcode: bitcode.with_suffix(".spv") for bitcode in corpus.bitcode()}
    for bitcode, module in files.items():
        if not module.exists():
            subprocess.run([TRANSLATOR, bitcode, "-o", module], capture_output=True, check=False)
    return [module for module in files.values() if module.exists() and module.stat().st_size]


def main() -> None:
    arguments = parse_arguments(__doc__, CORPORA)

    def writing(*command: str | Path) -> Command:
        return lambda file: [*command, file, "-o", Path(scratch, "out")]

    translators = {
        "spvllc -r": writing(arguments.spvllc, "-r"),
        "llvm-spirv 19 -r": writing(TRANSLATOR, "-r"),
    }
    disassemblers = {
        "spvllc -filetype=asm": writing(arguments.spvllc, "-filetype=asm"),
        "spirv-dis --raw-id": writing(ROOT / ".tools/validator/bin/spirv-dis", "--raw-id"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sets.split(","):
            files = modules(CORPORA[name])
            for tools in (translators, disassemblers):
                compare(f"{name} ({CORPORA[name].package})", tools, files, arguments.runs)


if __name__ == "__main__":
    main()
