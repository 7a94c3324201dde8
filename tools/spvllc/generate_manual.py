#!/usr/bin/env python3
"""Fills in the manual page and the bash completion from options.def.

Usage: generate_manual.py OUTPUT-FOLDER
"""

import re
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROW = re.compile(r"^(HEADING|FLAG|TEXT|LIST|CALL|CLANG)\((.*?)\)$", re.MULTILINE | re.DOTALL)


def roff(text: str) -> str:
    return text.replace("-", r"\-").replace("'", r"\(aq")


def main(output: Path) -> None:
    manual, spellings = [], []
    for kind, row in ROW.findall((HERE / "options.def").read_text(encoding="utf-8")):
        if row.endswith("nullptr"):
            continue
        strings = re.findall(r'"(.*?)"', re.sub(r'\\n"\s*"', " ", row))
        if kind == "HEADING":
            manual.append(f".SS {roff(strings[0])}")
            continue
        name, value = strings[0].rstrip("*"), "".join(strings[1:-1])
        is_short = len(name) == 1 or kind == "CLANG"
        joint = "" if not value or strings[0].endswith("*") else " " if is_short else "="
        spelling = ("-" if is_short else "--") + name + joint
        manual.append(f".TP\n\\fB{roff(spelling)}\\fI{roff(value)}\\fR\n{roff(strings[-1])}")
        spellings.append(spelling.strip())

    for file, text in {"spvllc.1": "\n".join(manual), "spvllc.bash": " ".join(spellings)}.items():
        template = (HERE / f"{file}.in").read_text(encoding="utf-8")
        (output / file).write_text(template.replace("@OPTIONS@", text), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
