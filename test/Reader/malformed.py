# RUN: %python %s
"""Each broken rule gets its diagnostic, with the word offset and the instruction."""

import re
import struct
import tempfile
from pathlib import Path

from support.refused import diagnostic
from support.tools import SPVLLC, run, words_of

MODULE = """
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
{annotations}
%1 = OpTypeVoid
%2 = OpTypeInt 32 0
%3 = OpTypeFloat 32
%4 = OpConstant %2 1
%5 = OpConstant %2 9
%6 = OpTypeArray %3 %5
%7 = OpTypeStruct %2 %6
%8 = OpTypePointer Function %2
%9 = OpTypePointer Function %3
%10 = OpTypePointer Function %7
%11 = OpTypePointer Generic %2
%12 = OpTypePointer UniformConstant %2
%13 = OpVariable %12 UniformConstant %4
%14 = OpTypeFunction %1 %2 %3
{globals}
%20 = OpFunction %1 None %14
%21 = OpFunctionParameter %2
%22 = OpFunctionParameter %3
%23 = OpLabel
%24 = OpVariable %8 Function
%25 = OpVariable %9 Function
%26 = OpVariable %10 Function
{body}
OpReturn
OpFunctionEnd
"""

# Each is one instruction of the body, unless it starts with its section.
LOADER = {
    "%30 = OpAccessChain %9 %25 %4": "the index %4 is one too many: %3, an OpTypeFloat, is not",
    "%30 = OpAccessChain %9 %26 %4 %21 %4": "the index %4 is one too many",
    "%30 = OpAccessChain %9 %26 %21": "the index %21 into the structure %7 must be an OpConstant",
    "%30 = OpAccessChain %9 %26 %5": "index 9 is out of bounds: the structure %7 has 2 members",
    "%30 = OpAccessChain %9 %26 %4 %22": "the index %22 must be a scalar integer",
    "%30 = OpAccessChain %9 %21 %4": "%21 must be a pointer, and has type %2",
    "%30 = OpAccessChain %8 %26 %4 %21": "lead to type %3, so the result type cannot be %8",
    "%30 = OpAccessChain %3 %26 %4 %21": "the result type %3 must be a pointer",
    "%30 = OpAccessChain %8 %13": "in Function storage, but the base is in UniformConstant",
    "%30 = OpPtrAccessChain %8 %24 %22": "the element %22 must be a scalar integer",
    "%30 = OpLoad %3 %24": "the value has type %3, but %24 points to %2",
    "%30 = OpLoad %2 %2": "%2 must be a value, and is an OpTypeInt",
    "%30 = OpLoad %2 %24 Aligned 12": "the alignment 12 must be a power of two",
    "%30 = OpLoad %2 %24 !2": "an operand is missing",
    "%30 = OpLoad %2 %24 !1 !4": "it has too many operands",
    "%30 = OpLoad %2 %24 !0x80000000": "an operand has a value that SPIR-V does not define",
    "%30 = OpLoad %2 %24 MakePointerVisible %4": "need NonPrivatePointer",
    "%30 = OpLoad %2 %24 MakePointerAvailable|NonPrivatePointer %4": "Available cannot be used",
    "OpStore %24 %22": "the value has type %3, but %24 points to %2",
    "OpStore %13 %21": "%13 points to UniformConstant storage, which is read-only",
    "OpStore %24 %21 !2 !4 !4": "it has too many operands",
    "OpCopyMemory %24 %25": "the target points to %2 and the source to %3",
    "OpCopyMemory %24 %13 Aligned 4 !2": "an operand is missing",
    "OpCopyMemory %24 %13 Volatile Aligned 0": "the alignment 0 must be a power of two",
    "OpCopyMemorySized %24 %25 %22": "the size %22 must be a scalar integer",
    "%30 = OpVariable %2 Function": "the result type %2 must be a pointer",
    "%30 = OpVariable %11 Generic": "no variable can be in Generic storage",
    "%30 = OpVariable %12 Function": "in Function storage, but its type points to UniformConstant",
    "%30 = OpVariable %12 UniformConstant": "must be in Function storage, not UniformConstant",
    "%30 = OpVariable %8 Function %21": "must be a constant or a global variable, and is an OpFun",
    "%30 = OpVariable %9 Function %4": "the initializer has type %2, but the variable holds %3",
    "globals %30 = OpVariable %8 Function": "in Function storage must be in a function",
    "globals %30 = OpConstant %2 !1 !2": "a 32-bit number cannot take 2 words",
    "globals %30 = OpTypeInt 0 0": "the width must not be 0",
    "globals %30 = OpLabel": "it must be in a function",
    "annotations OpDecorate %24 Binding 1": "Binding is for global variables",
    "annotations OpDecorate %24 BuiltIn WorkDim": "BuiltIn is for global variables",
    "annotations OpMemoryModel Logical Simple": "a module has only one",
    "%30 = OpIAdd %2 %21 %31": "%31 is never defined",
    "%30 = OpIAdd %21 %21 %21": "the result type %21 must be a type",
    "OpSwitch %22 %23": "the selector %22 must be an integer",
}
TRANSLATION = {
    "%30 = OpIAdd %2 %21 %22": "%22 has type %3, which is not the type needed here",
    "%30 = OpFAdd %2 %21 %21": "the result must be floating-point",
    "%30 = OpIAdd %2 %21 %30": "%30 has no value here",
    "%30 = OpCompositeExtract %2 %21 0": "the type %2 is not a composite",
    "%30 = OpFunctionCall %1 %20 %21": "%20 takes 2 arguments, not 1",
    "%30 = OpPhi %2 %21 %23": "it must be at the start of a block",
    "%30 = OpAtomicIAdd %3 %25 %4 %4 %22": "the value must be an integer",
    "OpBranch %23": "nothing may branch to a function's first block",
    "%30 = OpFunctionCall %1 %24": "%24 must be a function",
    "OpBranch %24": "%24 must be a block of this function",
    "globals %30 = OpTypeFloat 24": "LLVM IR has no floating-point type of this width",
    "globals %30 = OpConstantComposite %7 %4": "it has 1 constituents, and its type has 2",
}


def assemble(**parts):
    text = MODULE.format(**{"annotations": "", "globals": "", "body": "", **parts})
    return run("spirv-as", "--preserve-numeric-ids", "-", "-o", "-", stdin=text.encode())


def packed(words):
    return struct.pack(f"<{len(words)}I", *words)


def expect(binary, pattern, *options):
    file.write_bytes(binary)
    said = diagnostic(file, *options)
    assert re.search(pattern, said), f"{said} does not match {pattern}"
    return said


def check_rules(rules, *options):
    for line, rule in rules.items():
        section = line.split()[0] if line[0].islower() else "body"
        binary = assemble(**{section: line.removeprefix(section)})
        name = re.findall(r"Op\w+", line)[0]
        said = expect(binary, rf"word \d+, {name}: .*{re.escape(rule)}", *options)
        # The offset is that of the one instruction that was added.
        words, offset = words_of(binary), int(re.findall(r"word (\d+)", said)[0])
        assert words[5:offset] + words[offset + (words[offset] >> 16) :] == good[5:], line


def replaced(index, word):
    return packed([*good[:index], word, *good[index + 1 :]])


def check_structure():
    end = len(good)
    expect(b"; text", "word 0, the header: this is not a SPIR-V binary", "-r")
    expect(packed(good[:3]), "word 3, the header: the file ends before")
    expect(packed(good) + b"\0", f"word {end}: the file ends in the middle of a word")
    expect(replaced(1, 0x20000), "word 1, the header: version 0x00020000 is not")
    expect(replaced(3, 0xFFFFFFFF), "word 3, the header: the id bound is 4294967295")
    expect(replaced(3, 5), "OpConstant: id 5 is not above 0 and below the header's bound, 5")
    expect(replaced(4, 1), "word 4, the header: the reserved word")
    expect(replaced(5, 17), "word 5, OpCapability: the word count must not be 0")
    expect(replaced(5, 0xFFFF0011), "word 5, OpCapability: the word count is 65535, but")
    expect(replaced(5, 0x21234), "word 5, opcode 4660: SPIR-V has no such instruction")
    expect(replaced(5, 0x2FF03), "word 5, opcode 65283: SPIR-V has no such instruction")
    expect(replaced(15, 1), "word 14, OpTypeInt: %1 is already defined at word 12")
    expect(packed([*good, 0x3000A, 0x41414141, 0x41414141]), "OpExtension: an operand runs past")
    expect(packed(good[:-1]), "OpFunction: the file ends before its OpFunctionEnd")
    expect(packed(good[:9]), "word 9: the file ends without an OpMemoryModel")


with tempfile.TemporaryDirectory() as folder:
    file = Path(folder, "in.spv")
    good = words_of(assemble())
    file.write_bytes(packed(good))
    run(SPVLLC, "-r", file, "-o", "-")
    check_rules(LOADER)
    check_rules(TRANSLATION, "-r")
    check_structure()
