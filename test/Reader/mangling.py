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
WORDS = str.maketrans({"-": " ", "@": "memory_order_", "$": "memory_scope_device"})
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


ON_C11_ATOMS = """load_explicit(atomic_T*,@acquire,$)
    store_explicit(atomic_T*,T,@relaxed,$)
    fetch_max_explicit(atomic_T*,T,@acq_rel,$)
    compare_exchange_strong_explicit(atomic_T*,T*,T,@seq_cst,@relaxed,$)"""
ON_GROUPS = """work_group_reduce_max(T) work_group_broadcast(T,size_t,size_t)
    sub_group_scan_exclusive_add(T) sub_group_non_uniform_scan_inclusive_mul(T)
    sub_group_clustered_reduce_min(T,2) sub_group_shuffle_xor(T,uint) sub_group_broadcast(T,uint)
    sub_group_non_uniform_all_equal(T)"""
OF_2_0 = """get_sub_group_local_id() get_local_linear_id() get_sub_group_eq_mask()
    work_group_any(int) sub_group_elect()
    sub_group_ballot(int) sub_group_ballot_bit_extract(uint4,uint)
    sub_group_ballot_inclusive_scan(uint4) sub_group_non_uniform_reduce_logical_or(int)
    work_group_barrier(1,$) atomic_work_item_fence(1,@release,$)
    atomic_flag_test_and_set_explicit(atomic_flag*,@acquire,$) get_fence(void*)
    wait_group_events(int,event_t*) get_default_queue() is_valid_event(clk_event_t)
    enqueue_marker(queue_t,uint,clk_event_t*,clk_event_t*) set_user_event_status(clk_event_t,int)
    capture_event_profiling_info(clk_event_t,int,global-void*) is_valid_reserve_id(reserve_id_t)
    read_imagef(read_write-image2d_t,int2) read_imagef(image2d_depth_t,sampler_t,float2)"""


def instances(patterns, scalars, lane_counts, spaces=SPACES):
    for pattern, scalar, lanes, space in itertools.product(
        patterns.split(), scalars, lane_counts, spaces
    ):
        signed = {1: "char", 2: "short", 4: "int", 8: "long"}[SIZES[scalar.lstrip("u")]]
        meanings = {"T": scalar + lanes, "I": signed + lanes, "U": f"u{signed}{lanes}"}
        yield pattern.translate(str.maketrans({"S": scalar, "N": lanes, "A": space, **meanings}))


def caller(number, call):
    name, types = re.fullmatch(r"(\w+)\((.*)\)", call).groups()
    types = types.translate(WORDS).split(",") if types else []
    arguments = [word if re.match(r"\d|memory_", word) else f"a{i}" for i, word in enumerate(types)]
    parameters = [f"{type} {a}" for type, a in zip(types, arguments, strict=True) if type != a]
    statement = f"{name}({', '.join(arguments)})"
    if not re.search("store|write|em_fence|barrier|prefetch|wait|status|capture", name):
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
check(
    [
        *("atomic_" + call for call in instances(ON_C11_ATOMS, INTEGERS[4:], [""])),
        *instances(ON_GROUPS, ["int", "uint", "long", "double"], [""]),
        *OF_2_0.split(),
    ],
    "CL2.0",
    least=55,
)
