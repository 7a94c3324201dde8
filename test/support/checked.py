"""%checked ARGUMENTS: prints spvllc's assembly, once the binary is valid and agrees with it."""

import sys

from support.tools import (
    HEADER_WORDS,
    SPIRV_TOOLS,
    SPVLLC,
    Failure,
    compile_module,
    run,
    version_of,
    words_of,
)


def checked_text(arguments: list[str], stdin: bytes = b"") -> bytes:
    binary = compile_module(*arguments, stdin=stdin)
    text = run(SPVLLC, *arguments, "-filetype=asm", "-o", "-", stdin=stdin)
    assembler = [SPIRV_TOOLS / "spirv-as", "--preserve-numeric-ids", "-", "-o", "-"]
    assembled = run(*assembler, "--target-env", "spv" + version_of(binary), stdin=text)
    if words_of(assembled)[HEADER_WORDS:] != words_of(binary)[HEADER_WORDS:]:
        raise Failure("the text does not assemble to the binary")
    return text


if __name__ == "__main__":
    try:
        piped = sys.stdin.buffer.read() if "-" in sys.argv else b""
        sys.stdout.buffer.write(checked_text(sys.argv[1:], piped))
    except Failure as failure:
        sys.exit(str(failure))
