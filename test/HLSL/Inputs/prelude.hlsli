// The little of HLSL's library that the tests use: Debian's clang comes without hlsl.h.
typedef unsigned uint;
#ifdef __HLSL_ENABLE_16_BIT
typedef unsigned short ushort;
#endif
typedef unsigned long ulong;
#define VECTORS(T) typedef vector<T, 1> T##1; typedef vector<T, 2> T##2; typedef vector<T, 3> T##3; typedef vector<T, 4> T##4;
VECTORS(bool) VECTORS(int) VECTORS(uint) VECTORS(long) VECTORS(half) VECTORS(float) VECTORS(double)
#define NOINLINE [[clang::noinline]]
#define asuint(x) __builtin_bit_cast(uint, x)

#define all __builtin_hlsl_all
#define any __builtin_hlsl_any
#define clamp __builtin_hlsl_elementwise_clamp
#define clip __builtin_hlsl_elementwise_clip
#define cross __builtin_hlsl_crossf32
#define ddx __builtin_spirv_ddx
#define ddx_coarse __builtin_hlsl_elementwise_ddx_coarse
#define ddx_fine __builtin_hlsl_elementwise_ddx_fine
#define ddy __builtin_spirv_ddy
#define ddy_coarse __builtin_hlsl_elementwise_ddy_coarse
#define ddy_fine __builtin_hlsl_elementwise_ddy_fine
#define degrees __builtin_hlsl_elementwise_degrees
#define distance __builtin_spirv_distance
#define dot __builtin_hlsl_dot
#define dot4add_i8packed __builtin_hlsl_dot4add_i8packed
#define dot4add_u8packed __builtin_hlsl_dot4add_u8packed
#define f16tof32 __builtin_hlsl_elementwise_f16tof32
#define faceforward __builtin_spirv_faceforward
#define firstbithigh __builtin_hlsl_elementwise_firstbithigh
#define firstbitlow __builtin_hlsl_elementwise_firstbitlow
#define frac __builtin_hlsl_elementwise_frac
#define fwidth __builtin_spirv_fwidth
#define isinf __builtin_hlsl_elementwise_isinf
#define isnan __builtin_hlsl_elementwise_isnan
#define length __builtin_spirv_length
#define lerp __builtin_hlsl_lerp
#define mad __builtin_hlsl_mad
#define normalize __builtin_hlsl_normalize
#define pow __builtin_elementwise_pow
#define radians __builtin_hlsl_elementwise_radians
#define rcp __builtin_hlsl_elementwise_rcp
#define reflect __builtin_spirv_reflect
#define refract __builtin_spirv_refract
#define rsqrt __builtin_hlsl_elementwise_rsqrt
#define saturate __builtin_hlsl_elementwise_saturate
#define sign __builtin_hlsl_elementwise_sign
#define sin __builtin_elementwise_sin
#define smoothstep __builtin_spirv_smoothstep
#define step __builtin_hlsl_step
#define GroupMemoryBarrierWithGroupSync __builtin_hlsl_group_memory_barrier_with_group_sync
#define NonUniformResourceIndex __builtin_hlsl_resource_nonuniformindex
#define WaveActiveAllTrue __builtin_hlsl_wave_active_all_true
#define WaveActiveAnyTrue __builtin_hlsl_wave_active_any_true
#define WaveActiveBallot __builtin_hlsl_wave_active_ballot
#define WaveActiveCountBits __builtin_hlsl_wave_active_count_bits
#define WaveActiveMax __builtin_hlsl_wave_active_max
#define WaveActiveMin __builtin_hlsl_wave_active_min
#define WaveActiveSum __builtin_hlsl_wave_active_sum
#define WaveGetLaneCount __builtin_hlsl_wave_get_lane_count
#define WaveGetLaneIndex __builtin_hlsl_wave_get_lane_index
#define WaveIsFirstLane __builtin_hlsl_wave_is_first_lane
#define WaveReadLaneAt __builtin_hlsl_wave_read_lane_at
