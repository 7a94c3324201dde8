# RUN: %python %s
"""A small module neither gives huge IR nor runs out of stack, and a large plain one is accepted."""

import subprocess

from support.tools import SPVLLC, run

LARGEST_OUTPUT = 20 << 20
KERNEL = "OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\n"
SHADER = "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
TYPES = """%void = OpTypeVoid
%action = OpTypeFunction %void
%t0 = OpTypeInt 32 0
%zero = OpConstant %t0 0
"""


def lines(count, template):
    return "".join(template.format(i=i, next=i + 1) + "\n" for i in range(count))


def function(body, name="f"):
    return f"""%{name} = OpFunction %void None %action
        %{name}_entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"""


def lifted(text):
    """The IR, or the diagnostic."""
    binary = run("spirv-as", "-", "-o", "-", stdin=text.encode())
    command = ["prlimit", "--cpu=60", SPVLLC, "-r", "-S", "-"]
    done = subprocess.run(command, input=binary, capture_output=True, check=False)
    assert done.returncode in (0, 1) and len(done.stdout) < LARGEST_OUTPUT, done.stderr
    return (done.stdout + done.stderr).decode()


def doubling_type(template):
    variable = "%p = OpTypePointer CrossWorkgroup %t22\n%g = OpVariable %p CrossWorkgroup\n"
    return lifted(KERNEL + TYPES + lines(22, template) + variable)


assert "%struct" in doubling_type(
    "%a{i} = OpTypeRuntimeArray %t{i}\n%t{next} = OpTypeStruct %a{i} %a{i}"
)
assert "it needs a type that has a size" in doubling_type(
    "%a{i} = OpTypeFunction %t{i} %t{i}\n%t{next} = OpTypeImage %a{i} 2D 0 0 0 0 Unknown"
)

# LLVM folds the sum of two vectors lane by lane, into a vector of ever larger expressions.
ADDRESSES = """%p = OpTypePointer CrossWorkgroup %t0
%g = OpVariable %p CrossWorkgroup
%pair = OpTypeVector %t0 2
%to_pair = OpTypePointer Function %pair
%address = OpSpecConstantOp %t0 ConvertPtrToU %g
%v0 = OpSpecConstantComposite %pair %address %zero
"""
sums = lines(18, "%v{next} = OpIAdd %pair %v{i} %v{i}")
body = f"%kept = OpVariable %to_pair Function\n{sums}OpStore %kept %v18"
assert "freeze" in lifted(KERNEL + TYPES + ADDRESSES + function(body))
sums = lines(18, "%v{next} = OpSpecConstantOp %pair IAdd %v{i} %v{i}")
assert "at most 200 nodes" in lifted(KERNEL + TYPES + ADDRESSES + sums)

WIDE = """%wide = OpTypeInt 16384 0 %none = OpConstantNull %wide
%all = OpSpecConstantOp %wide Not %none %many = OpConstant %t0 2048
%table = OpTypeArray %wide %many %filled = OpConstantCompositeReplicateEXT %table %all"""
assert "out of all proportion" in lifted(KERNEL + TYPES + WIDE)

# LLVM copies a function's attributes for each one that it adds.
assert "at most 2048 parameters" in lifted(
    KERNEL + TYPES + "%long = OpTypeFunction %void" + " %t0" * 2049
)

KERNELS = 20000
ir = lifted(
    KERNEL
    + lines(KERNELS, 'OpEntryPoint Kernel %k{i} "k{i}"')
    + lines(KERNELS, '%s{i} = OpString "kernel_arg_type.k{i}.type{i},"')
    + lines(KERNELS, '%q{i} = OpString "kernel_arg_type_qual.k{i}.const,"')
    + TYPES
    + "%takes = OpTypeFunction %void %t0\n"
    + lines(
        KERNELS,
        """%k{i} = OpFunction %void None %takes\n%x{i} = OpFunctionParameter %t0
        %b{i} = OpLabel\nOpReturn\nOpFunctionEnd""",
    )
)
assert ir.count('!{!"type') == KERNELS, ir[:200]

MEMBERS = 1000
BUFFERS = f"""{lines(MEMBERS, "OpMemberDecorate %block {i} NonWritable")}{TYPES}
%block = OpTypeStruct {"%t0 " * MEMBERS}
%blocks = OpTypeRuntimeArray %block
%to_blocks = OpTypePointer StorageBuffer %blocks
%to_int = OpTypePointer StorageBuffer %t0
"""
BOUND = "OpDecorate %b{i} DescriptorSet 0\nOpDecorate %b{i} Binding {i}"
VARIABLE = "%b{i} = OpVariable %to_blocks StorageBuffer"
uses = function(lines(2000, "%c{i} = OpAccessChain %to_int %b0 %zero %zero"))
ir = lifted(SHADER + lines(1, BOUND) + BUFFERS + lines(1, VARIABLE) + uses)
assert 'target("spirv.VulkanBuffer", [0 x i32], 12, 0)' in ir, ir[:200]

# Each descriptor without a name has a copy of its block's.
name = f'OpName %block "{"n" * 200000}"\n'
uses = function(lines(1000, "%c{i} = OpAccessChain %to_int %b{i} %zero %zero"))
assert "out of all proportion" in lifted(
    SHADER + name + lines(1000, BOUND) + BUFFERS + lines(1000, VARIABLE) + uses
)
