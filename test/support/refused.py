"""%refused ARGUMENTS: prints spvllc's diagnostic, if it is one line with status 1 and no file."""

import subprocess
import sys
import tempfile
from pathlib import Path

from support.tools import SPVLLC, Failure


def diagnostic(*arguments: str | Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = [SPVLLC, *arguments, "-o", Path(folder, "out")]
        done = subprocess.run(command, capture_output=True, timeout=60, check=False)
        said = done.stderr.decode(errors="replace")
        if done.returncode != 1:
            raise Failure(f"the status is {done.returncode}, not 1: {said}")
        if said.count("\n") != 1 or done.stdout:
            raise Failure(f"the diagnostic is not one line on standard error: {said}")
        if any(Path(folder).iterdir()):
            raise Failure("a file was left behind")
    return said


if __name__ == "__main__":
    try:
        sys.stdout.write(diagnostic(*sys.argv[1:]))
    except Failure as failure:
        sys.exit(str(failure))
