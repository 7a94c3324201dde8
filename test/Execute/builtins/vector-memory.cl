// RUN: %differential %s --on=intel,pocl

constant short table[] = {1, -2, 3, -4, 5, -6, 7, -8, 9, -10, 11, -12};

kernel void test_each_space(global short *in, global short *out)
{
    local short shared[24];
    short own[24];
    vstore16(vload16(1, in + 1), 0, own + 1);
    vstore8(vload8(1, own + 1), 1, shared + 3);
    vstore4(vload4(2, shared + 3), 1, out + 1);
    vstore3(vload3(in[0] & 3, table), 5, out);
    vstore2(vload2(3, in), 11, out);
}

kernel void test_half(global short4 *in, global half *out)
{
    float4 x = convert_float4(in[0]) / 7;
    vstore_half(x.x, 0, out), vstore_half_rtz(x.y, 1, out), vstore_half_rtp((double)x.z, 2, out);
    vstore_half4(x, 1, out), vstore_half4_rte(x, 2, out), vstore_half4_rtn(x, 3, out);
    vstore_half3_rtp(x.xyz, 6, out);
    vstorea_half3(x.xyz, 6, out), ((global short *)out)[27] = 0; // a runtime may write the fourth lane too
    vstorea_half2_rtz(x.xy, 15, out);

    global float *back = (global float *)(out + 64);
    back[0] = vload_half(1, out);
    vstore4(vload_half4(3, out), 1, back);
    vstore3(vload_half3(6, out), 3, back);
    vstore3(vloada_half3(6, out), 4, back);
}
