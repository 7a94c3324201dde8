# RUN: %python %s %t.spv
"""Each rule that takes several instructions to break, or that -r has of its own, is stated."""

import sys
from pathlib import Path

from support.refused import diagnostic
from support.tools import run

MODULE = """OpCapability Kernel
%cl = OpExtInstImport "OpenCL.std" %glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel {model}
%void = OpTypeVoid %bool = OpTypeBool %int = OpTypeInt 32 0 %long = OpTypeInt 64 0
%float = OpTypeFloat 32 %ints = OpTypeVector %int 2 %floats = OpTypeVector %float 2
%wide = OpTypeMatrix %floats 3 %pair = OpTypeStruct %int %float %list = OpTypeRuntimeArray %int
%block = OpTypeStruct %list %image = OpTypeImage %void 2D 0 0 0 0 Unknown
%to_int = OpTypePointer Function %int %to_any = OpTypeUntypedPointerKHR Function
%to_global = OpTypePointer CrossWorkgroup %int %to_block = OpTypePointer StorageBuffer %block
%action = OpTypeFunction %void %query = OpTypeFunction %int
%i = OpConstant %int 0 %x = OpConstant %float 1 %huge = OpConstant %long 0x10000000000
%b = OpUndef %bool %is = OpUndef %ints %xs = OpUndef %floats %m = OpUndef %wide
%p = OpUndef %to_int %any = OpUndef %to_any %picture = OpUndef %image
{globals}
%f = OpFunction %void None %action %entry = OpLabel {body} OpReturn OpFunctionEnd
{end}"""
BODY = "%l = OpLabel OpUnreachable OpFunctionEnd"
TILE = "%tile = OpTypeCooperativeMatrixKHR %int %i %i %i %i"
BOUND = "OpDecorate %v DescriptorSet 0 OpDecorate %v Binding 0"
NESTED = " ".join(f"%t{i + 1} = OpTypeStruct %t{i}" for i in range(256))

# A line is the rule, then globals, a function's body and what follows it.
KERNELS = f"""
two cases have the same value || OpSwitch %i %a 1 %a 1 %a %a = OpLabel
the function must return a value ||| %g = OpFunction %int None %query %l = OpLabel OpReturn \
    OpFunctionEnd
does not branch to this block || OpBranch %a %a = OpLabel %r = OpPhi %int %i %a
it has two values for || OpBranch %a %a = OpLabel %r = OpPhi %int %i %entry %r %entry
a value for each block that branches || OpBranch %a %a = OpLabel %r = OpPhi %int
nothing may call | OpEntryPoint Kernel %f "f" | %r = OpFunctionCall %void %f
at most 255 arguments || %r = OpFunctionCall %void %f {"%i " * 256}
it cannot be in a block || %t = OpTypeBool
it must be in a block || OpReturn
it must come before the first function ||| %t = OpTypeBool
with no blocks must be imported ||| %g = OpFunction %void None %action OpFunctionEnd
the last block has no terminator ||| %g = OpFunction %void None %action %l = OpLabel OpFunctionEnd
the function before it has no OpFunctionEnd || %g = OpFunction %void None %action
as many components as the result || %r = OpConvertSToF %floats %i
the same number of bits || %r = OpBitcast %long %i
the two members of the result || %r = OpIAddCarry %pair %i %x
the target or the source must be a typed pointer || OpCopyMemory %any %any
the value must not be void || %r = OpLoad %void %any
must be a typed pointer || %r = OpVariable %to_any Function
needs a data type || %r = OpUntypedVariableKHR %to_any Function
more than 255 decorations | {"OpDecorate %i Restrict " * 256}
no form for this instruction || OpSourceExtension "text"
no form for this instruction outside | %r = OpIAdd %int %i %i
no form for instruction 76 of GLSL.std.450 || %r = OpExtInst %float %glsl InterpolateAtCentroid %p
two symbols are named 'f' | OpEntryPoint Kernel %f "f" OpDecorate %v LinkageAttributes "f" Export \
    %v = OpVariable %to_global CrossWorkgroup
it needs the builtin '_Z7barrierj' | OpEntryPoint Kernel %f "_Z7barrierj" \
    %two = OpConstant %int 2 | OpControlBarrier %two %two %i
byval must be a typed pointer | OpDecorate %a FuncParamAttr ByVal \
    %t = OpTypeFunction %void %to_any || %g = OpFunction %void None %t \
    %a = OpFunctionParameter %to_any {BODY}
fewer parameters than its type | %t = OpTypeFunction %void %int || \
    %g = OpFunction %void None %t {BODY}
a function type with its result type ||| %g = OpFunction %int None %action {BODY}
an entry point must return void | OpEntryPoint Kernel %g "g" || \
    %g = OpFunction %int None %query {BODY}
is two entry points | OpEntryPoint Kernel %f "f" OpEntryPoint Kernel %f "g"
VecTypeHint has no data type 9 | OpExecutionMode %f VecTypeHint 9
the result's component type || %r = OpCompositeConstruct %ints %x %x
2 components in all || %r = OpCompositeConstruct %ints %i
must be a vector, matrix, array or structure || %r = OpCompositeConstruct %int %i
must be a vector || %r = OpVectorExtractDynamic %int %i %i
two vectors of one component type || %r = OpVectorShuffle %ints %is %xs 0 1
component 4 is out of bounds || %r = OpVectorShuffle %ints %is %is 0 4
index 2 is out of bounds for the type || %r = OpCompositeExtract %int %is 2
do not match logically || %r = OpCopyLogical %pair %is
the value must be a scalar || %r = OpAtomicExchange %ints %any %i %i %is
a power of two bytes | %t = OpTypeInt 24 0 | %r = OpAtomicLoad %t %any %i %i
must have a sampler type | %s = OpConstantSampler %int None 0 Nearest | OpStore %p %s
for each of the image's dimensions || %r = OpImageQuerySize %int %picture
an image has no null value | %r = OpConstantNull %image
no constant expression for this OpIMul | %v = OpVariable %to_global CrossWorkgroup \
    %a = OpSpecConstantOp %int ConvertPtrToU %v %r = OpSpecConstantOp %int IMul %a %a
has no constant address | {TILE} %t = OpTypePointer Function %tile %u = OpUndef %t \
    %r = OpSpecConstantOp %to_int AccessChain %u %i
must be a number | {TILE} %r = OpConstantComposite %tile %m | OpStore %any %r
must be an integer constant | %t = OpTypeArray %int %x
must be a square matrix || %r = OpExtInst %float %glsl Determinant %m
the second result does not have the type || %r = OpExtInst %float %glsl Modf %x %p
a component for each column || %r = OpMatrixTimesVector %floats %m %xs
must be a type that is defined earlier | %t = OpTypeArray %i %i
EXT storage has no address space | %t = OpTypePointer TaskPayloadWorkgroupEXT %int
nested more than 255 deep | %t0 = OpTypeStruct {NESTED}
more than 2^48 parts | %t = OpTypeArray %int %huge %u = OpTypeArray %t %huge
larger than 2^48 bytes | OpDecorate %t ArrayStride 1024 %t = OpTypeArray %int %huge
at most 16384 bits | %t = OpTypeInt 16385 0
1 to 1024 components | %t = OpTypeVector %int 1025
the component type must be a scalar | %t = OpTypeVector %ints 2
2 to 4 columns | %t = OpTypeMatrix %floats 5
a column must be a vector | %t = OpTypeMatrix %ints 2
must be an image type | %t = OpTypeSampledImage %int
must be a pointer type | OpTypeForwardPointer %int Function
not that of its OpTypeForwardPointer | OpTypeForwardPointer %to_int Generic
"""
SHADERS = f"""
only kernels and compute shaders | OpEntryPoint Fragment %f "f"
must be three numbers | OpEntryPoint GLCompute %f "f" OpDecorate %u BuiltIn WorkgroupSize \
    %t = OpTypeVector %int 3 %u = OpUndef %t
blocks that alias each other | OpDecorate %v Aliased %t = OpTypePointer Workgroup %pair \
    %v = OpVariable %t Workgroup
a stride of 2 is less than the element's 4 bytes | OpDecorate %list ArrayStride 2
member 1 has no Offset | OpMemberDecorate %pair 0 Offset 0
member 1 overlaps | OpMemberDecorate %pair 0 Offset 0 OpMemberDecorate %pair 1 Offset 2
needs a DescriptorSet and a Binding | %v = OpVariable %to_block StorageBuffer \
    | %r = OpArrayLength %int %v 0
must be a block, an image or a sampler | {BOUND} %t = OpTypePointer StorageBuffer %int \
    %v = OpVariable %t StorageBuffer | %r = OpLoad %int %v
the length of a run-time array | {BOUND} %v = OpVariable %to_block StorageBuffer \
    | %r = OpArrayLength %float %v 0
not a pointer that may vary | %v = OpUndef %to_block | %r = OpArrayLength %int %v 0
"""


def check(model, table):
    for line in table.strip().splitlines():
        rule, declared, body, end = [*line.split("|"), "", ""][:4]
        text = MODULE.format(model=model, globals=declared, body=body, end=end)
        file.write_bytes(run("spirv-as", "-", "-o", "-", stdin=text.encode()))
        said = diagnostic(file, "-r")
        assert rule.strip() in said, f"{line}\n{said}"


file = Path(sys.argv[1])
check("Physical64 OpenCL", KERNELS)
check("Logical GLSL450", SHADERS)
