# RUN: %python %s
"""Every function that -r declares has a name that clang gives to one of its overloads."""

import itertools
import re

from support.tools import SPVLLC, compile_module, run

INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
FLOATS = ["half", "float", "double"]
SPACES = ["private", "global", "local"]
SIZES = {"char": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "double": 8}

# T is the type, S its scalar, I and U integers of its size, N its lanes, A an address space.
ON_INTEGERS = """abs(T) clz(T) popcount(T) add_sat(T,T) mad_hi(T,T,T) clamp(T,T,T) rotate(T,T)
    bitselect(T,T,T) select(T,T,I) select(T,T,U) convert_floatN_rtz(T) convert_ucharN_sat(T)
    convert_charN_sat(T) prefetch(global-T*,size_t)"""
ON_FLOATS = """sin(T) fma(T,T,T) pown(T,intN) ilogb(T) nan(U) isnan(T) signbit(T) smoothstep(T,T,T)
    fract(T,A-T*) remquo(T,T,A-intN*) convert_intN_sat_rtp(T) convert_ulongN_rte(T)"""
ON_VECTORS = "vloadN(size_t,A-S*) vstoreN(T,size_t,A-S*) shuffle2(T,T,U)"
ON_ATOMS = """add(A-T*,T) inc(A-T*) min(A-T*,T) max(A-T*,T) cmpxchg(A-T*,T,T) xchg(A-T*,T)"""
OTHERS = """get_global_id(uint) get_local_size(uint) get_work_dim() barrier(uint) mem_fence(uint)
    upsample(char2,uchar2) upsample(uint,uint) mul24(uint3,uint3) cross(float3,float3)
    dot(double4,double4) fast_distance(float2,float2) vload_half(size_t,constant-half*)
    vloada_half3(size_t,global-half*) vstore_half_rtn(double,size_t,local-half*)
    vstorea_half8(float8,size_t,private-half*) atomic_xchg(global-float*,float)
    async_work_group_strided_copy(local-float4*,global-float4*,size_t,size_t,0)
    wait_group_events(int,private-event_t*) read_imagef(image2d_t,sampler_t,float2)
    read_imageui(image3d_t,int4) read_imagei(image1d_array_t,sampler_t,int2)
    write_imageui(write_only-image2d_array_t,int4,uint4) get_image_height(image3d_t)
    write_imagef(write_only-image1d_buffer_t,int,float4) get_image_array_size(image2d_array_t)
    get_image_channel_order(write_only-image2d_t)"""


def instances(patterns, scalars, lane_counts, spaces=SPACES):
    for pattern, scalar, lanes, space in itertools.product(
        patterns.split(), scalars, lane_counts, spaces
    ):
        signed = {1: "char", 2: "short", 4: "int", 8: "long"}[SIZES[scalar.lstrip("u")]]
        meanings = {"T": scalar + lanes, "I": signed + lanes, "U": f"u{signed}{lanes}"}
        yield pattern.translate(str.maketrans({"S": scalar, "N": lanes, "A": space, **meanings}))


def caller(number, call):
    name, types = re.fullmatch(r"(\w+)\((.*)\)", call).groups()
    types = types.replace("-", " ").split(",") if types else []
    parameters = [f"{type} a{i}" for i, type in enumerate(types) if type != "0"]
    arguments = ["0" if type == "0" else f"a{i}" for i, type in enumerate(types)]
    statement = f"{name}({', '.join(arguments)})"
    if not re.search("store|write|fence|barrier|prefetch|wait", name):
        statement = f"volatile __typeof__({statement}) kept = {statement}"
    return f"void f{number}({', '.join(parameters)}) {{ {statement}; }}\n"


def declared(ir):
    return set(re.findall(r"^declare .*@(_\w+)\(", ir.decode(), re.MULTILINE))


def check(calls, standard, least):
    source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    source += "".join(itertools.starmap(caller, enumerate(sorted(set(calls)))))
    clang = ["clang-22", "--target=spir64", f"-cl-std={standard}", "-O0", "-S", "-emit-llvm"]
    ir = run(*clang, "-x", "cl", "-", "-o", "-", stdin=source.encode())
    module = compile_module("-", stdin=ir)
    form = f"--spirv-target-env={standard}"
    ours = declared(run(SPVLLC, "-r", "-S", form, "-", stdin=module))
    # spvllc has expanded some calls into calls of other functions.
    called = {f"_Z{len(name)}{name}" for name in (call.split("(")[0] for call in calls)}
    ours = {name for name in ours if name.startswith(tuple(called))}
    assert len(ours) >= least, len(ours)
    assert ours <= declared(ir), sorted(ours - declared(ir))


check(
    [
        *instances(ON_INTEGERS, INTEGERS, ["", "3", "16"]),
        *instances(ON_FLOATS, FLOATS, ["", "2", "8"]),
        *instances(ON_VECTORS, INTEGERS + FLOATS, ["4"]),
        *("atomic_" + call for call in instances(ON_ATOMS, ["int", "uint"], [""], SPACES[1:])),
        *("atom_" + call for call in instances(ON_ATOMS, ["long", "ulong"], [""], SPACES[1:])),
        *OTHERS.split(),
    ],
    "CL1.2",
    least=400,
)
