"""Finds and calls the programs that tests use."""

import os
import re
import shlex
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"
SPVLLC = Path(os.environ.get("SPVLLC", ROOT / "build/bin/spvllc"))
SPIRV_TOOLS = TOOLS / "validator/bin"

OP_MEMORY_MODEL, MEMORY_MODEL_OPENCL = 14, 2
HEADER_WORDS = 5
VULKAN_FOR_VERSION = {"1.4": "vulkan1.1spv1.4", "1.5": "vulkan1.2", "1.6": "vulkan1.3"}


class Failure(Exception):
    """A check failed; the text says which."""


def run(*command: object, stdin: bytes = b"", timeout: float = 300) -> bytes:
    """Returns the standard output of a command that must succeed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, timeout=timeout, check=False)
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").strip()
        name = Path(words[0]).name
        raise Failure(f"{name} failed with status {done.returncode}: {said}\n{shlex.join(words)}")
    return done.stdout


def words_of(binary: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(binary) // 4}I", binary)


def version_of(binary: bytes) -> str:
    return f"{binary[6]}.{binary[5]}"


def is_shader(binary: bytes) -> bool:
    words, at = words_of(binary), HEADER_WORDS
    while words[at] & 0xFFFF != OP_MEMORY_MODEL:
        at += words[at] >> 16
    return words[at + 2] != MEMORY_MODEL_OPENCL


def environment_for(binary: bytes, options: Sequence[str]) -> str:
    """The environment that the options name, or else the oldest that has the module's version."""
    if named := re.search(
        r"(?:target-env[= ]|triple[= ]\S*-)((?:opencl|vulkan)\d\.\d)", " ".join(options)
    ):
        return named[1]
    if is_shader(binary):
        return VULKAN_FOR_VERSION.get(version_of(binary), "vulkan1.1")
    return "spv" + version_of(binary)


class Shader(bytes):
    """A Vulkan module, with the JSON that --reflect wrote about it."""

    reflection: str


def compile_module(*arguments: str | Path, stdin: bytes = b"") -> bytes:
    """Runs spvllc, and returns a binary that spirv-val has accepted."""
    command = [SPVLLC, *arguments, "-filetype=obj", "-o", "-"]
    if re.search(r"(target-env|triple)[= ]\S*vulkan", " ".join(map(str, arguments))):
        with tempfile.NamedTemporaryFile() as file:
            shader = Shader(run(*command, f"--reflect={file.name}", stdin=stdin))
            shader.reflection = Path(file.name).read_text(encoding="utf-8")
        binary: bytes = shader
    else:
        binary = run(*command, stdin=stdin)
    environment = environment_for(binary, [str(argument) for argument in arguments])
    run(SPIRV_TOOLS / "spirv-val", "--target-env", environment, "-", stdin=binary)
    return binary


def compile_opencl(source: str, *clang_options: str, options: Sequence[str] = ()) -> bytes:
    """Takes OpenCL C through clang and spvllc."""
    clang = ["clang-22", "--target=spirv64", "-emit-llvm", "-c", "-x", "cl", "-o", "-"]
    bitcode = run(*clang, *clang_options, "-", stdin=source.encode())
    return compile_module("-", *options, stdin=bitcode)
