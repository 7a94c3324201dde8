// Kernels as a SYCL library writes them, with nothing but SPIR-V's own instructions.
using size_t = __SIZE_TYPE__;
using size3 = size_t __attribute__((ext_vector_type(3)));
using int4 = int __attribute__((ext_vector_type(4)));
using char4 = signed char __attribute__((ext_vector_type(4)));
using float4 = float __attribute__((ext_vector_type(4)));
namespace __spv
{
struct Scope {
    enum Flag : unsigned { Device = 1, Workgroup, Subgroup };
};
} // namespace __spv
using __spv::Scope;
template <class T> struct Pair {
    T low, high;
};

extern "C" const size3 __spirv_BuiltInLocalInvocationId;
size_t __spirv_BuiltInGlobalInvocationId(int);
__attribute__((opencl_global)) void *__spirv_GenericCastToPtrExplicit_ToGlobal(void *, int);
int __spirv_SpecConstant(int, int);
int __spirv_AtomicSMax(int *, Scope::Flag, unsigned, int);
int __spirv_AtomicCompareExchange(int *, Scope::Flag, unsigned, unsigned, int, int);
void __spirv_ControlBarrier(Scope::Flag, Scope::Flag, unsigned);
template <class T> T __spirv_GroupIAdd(Scope::Flag, unsigned, T);
template <class T> Pair<T> __spirv_UMulExtended(T, T);
template <class R, class T> R __spirv_IsNan(T);
unsigned __spirv_ocl_s_abs(unsigned);
int __spirv_ocl_u_max(int, int);
float __spirv_ocl_frexp(float, int *);
int4 __spirv_ocl_vloadn_Rint4(size_t, const int *, int);
unsigned char __spirv_ConvertFToU_Ruchar_sat_rtp(float);
int __spirv_SDot(int, int, int);
int __spirv_BitFieldSExtract(int, int, int);

template <class Name, class Body> [[clang::sycl_kernel_entry_point(Name)]] void launch(Body body)
{
    body();
}

static void compute(int *in, int *all)
{
    size_t id = __spirv_BuiltInGlobalInvocationId(0);
    int x = in[id], exponent;
    int *out = all + 16 * (1 + id);
    Pair<unsigned> product = __spirv_UMulExtended<unsigned>(x, 0x80000001);

    __spirv_AtomicSMax(all, Scope::Device, 0x210, x);
    __spirv_AtomicCompareExchange(all + 1, Scope::Device, 0, 0, 9, 0);
    __spirv_ControlBarrier(Scope::Workgroup, Scope::Workgroup, 0x210);
    __spirv_ocl_frexp(x, &exponent);
    *out++ = __spirv_BuiltInLocalInvocationId.x;
    *out++ = __spirv_SpecConstant(7, 41);
    *out++ = __spirv_GroupIAdd(Scope::Workgroup, 1, x);
    *out++ = product.high;
    *out++ = __spirv_IsNan<char4>(float4{0, __builtin_nanf(""), 0, (float)x}).y;
    *out++ = __spirv_ocl_s_abs(x);
    *out++ = __spirv_ocl_u_max(x, 5);
    *out++ = exponent;
    *out++ = __spirv_ocl_vloadn_Rint4(1, in, 4).z;
    *out++ = __spirv_ConvertFToU_Ruchar_sat_rtp(x * 0.75f);
    *out++ = __spirv_SDot(x, 0x0201, 0);
    *out++ = __spirv_BitFieldSExtract(x, 2, 3);
    *out = *(__attribute__((opencl_global)) int *)__spirv_GenericCastToPtrExplicit_ToGlobal(
               in, 5) == in[0];
}

void submit(int *in, int *out)
{
    launch<class Friendly>([=] { compute(in, out); });
}
