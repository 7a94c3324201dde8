# RUN: %python %s
"""Calls every overload that clang's opencl-c.h declares. Each must be valid, and none an import."""

import re

from support.tools import compile_module, run

LANGUAGE = ["-cl-std=CL3.0", "-cl-no-stdinc", "-include", "opencl-c.h"]
FEATURES = ["-Dcl_khr_work_group_uniform_arithmetic"]
DECLARATION = re.compile(r"^([\w ]+?) +(\w+) *\(([^;()]*)\);", re.MULTILINE)
# Vendors' media functions, which stay imports.
UNKNOWN = re.compile(r"amd_|intel_sub_group_(avc|ime)")


def declarations():
    header = run("clang-22", "--target=spirv64", *LANGUAGE, *FEATURES, "-E", "-P", "-x", "cl", "-")
    text = re.sub(r"__attribute__\(\(\w+\)\)", "", header.decode())
    for result, name, parameters in DECLARATION.findall(text):
        if not UNKNOWN.match(name):
            yield (
                result,
                name,
                [p.strip() for p in parameters.split(",") if p.strip() not in "void"],
            )


def named(parameter, name):
    """The header names some parameters and not others."""
    words = re.findall(r"\w+|\*|\[\d\]", parameter)
    qualifier = re.compile(r"_*(const|volatile|global|local|private|constant|read_\w+|write_only)$")
    end = next(i for i, word in enumerate(words) if not qualifier.match(word)) + 1
    end += words[end - 1] == "unsigned"
    pointer = "*" if "*" in words else "private *" if "[" in parameter else ""
    return f"{' '.join(words[:end])} {pointer}{name}"


def caller(number, result, name, parameters):
    arguments = [f"x{i}" for i in range(len(parameters))]
    declared = ", ".join(map(named, parameters, arguments))
    if "clustered" in name:
        arguments[-1] = "4"
    if name.startswith("write_image") and len(arguments) == 4:
        arguments[2] = "0"  # SPIR-V has no write to another level
    return f"{result} call{number}({declared}) {{ return {name}({', '.join(arguments)}); }}"


callers = [caller(number, *declaration) for number, declaration in enumerate(declarations())]
assert len(callers) > 12000, len(callers)
source = "#pragma OPENCL EXTENSION all : disable\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
clang = ["clang-22", "--target=spirv64", "-emit-llvm", "-c", "-O0", "-w", *LANGUAGE, *FEATURES]
bitcode = run(*clang, "-x", "cl", "-", "-o-", stdin=(source + "\n".join(callers)).encode())
for extensions in "all", "all,+SPV_KHR_untyped_pointers,+SPV_KHR_bit_instructions":
    binary = compile_module("-", f"--spirv-ext={extensions}", stdin=bitcode)
    imports = re.findall(rb"_Z\d+\w+", binary)  # the callers' own names are not mangled
    assert not imports, imports
