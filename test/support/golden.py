"""%golden FILE: checks diagnostics to the letter; with --update, writes down today's.

=== ARGUMENTS
the contents of in.ll
--> the diagnostic of `spvllc ARGUMENTS`
"""

import contextlib
import re
import shlex
import sys
import tempfile
from pathlib import Path

from support.refused import diagnostic
from support.tools import Failure

CASE = re.compile(r"^=== (.*?)\n(.*?)^-->.*?\n", re.MULTILINE | re.DOTALL)


def diagnostic_for(arguments: str, contents: bytes) -> str:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("in.ll").write_bytes(contents)
        return diagnostic(*shlex.split(arguments)).rstrip("\n")


def rerun(case: re.Match[str]) -> str:
    try:
        said = diagnostic_for(case[1], case[2].encode())
    except Failure as failure:
        sys.exit(f"{case[0]}{failure}")
    return f"=== {case[1]}\n{case[2]}--> {said}\n"


def main() -> None:
    path = Path(sys.argv[1])
    golden = path.read_text()
    today, cases = CASE.subn(rerun, golden)
    if not cases:
        sys.exit(f"{path} has no case")
    if "--update" in sys.argv:
        path.write_text(today)
    elif today != golden:
        pairs = zip(golden.splitlines(), today.splitlines(), strict=True)
        sys.exit("\n".join(f"expected {old}\nfound    {new}" for old, new in pairs if old != new))


if __name__ == "__main__":
    main()
