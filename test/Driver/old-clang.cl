// clang 15 gives every handle a pointer's type. Its module must have the same kinds as clang 22's.
// RUN: clang-15 --target=spir64 -cl-std=CL2.0 -emit-llvm -c -O0 %s -o %t.bc
// RUN: %checked %t.bc | FileCheck %s
// RUN: %checked %t.bc --whole-program -j2 | FileCheck %s
// RUN: clang-15 --target=spir -cl-std=CL2.0 -emit-llvm -S -O2 -g %s -o %t.ll
// RUN: %checked %t.ll --debug-info=ocl-100 | FileCheck %s
// RUN: %checked %s -cl-std=CL2.0 | FileCheck %s

// RUN: clang-15 --target=spir64 -emit-llvm -c -O0 %s -o %t.bc
// RUN: %checked %t.bc --target-env=vulkan1.2 > /dev/null
// RUN: %python %S/Inputs/run_blend.py %t.bc

// CHECK-NOT: Import{{$}}
// CHECK-DAG: OpTypeImage %[[#]] 2D 0 0 0 0 Unknown ReadOnly
// CHECK-DAG: OpTypeImage %[[#]] 3D 0 0 0 0 Unknown WriteOnly
// CHECK-DAG: OpTypeSampler
// CHECK-DAG: OpTypeEvent
// CHECK-DAG: OpTypePipe ReadOnly
// CHECK-DAG: OpTypePipe WriteOnly
// CHECK-DAG: OpTypeReserveId
// CHECK-DAG: OpTypeQueue
// CHECK-DAG: OpTypeDeviceEvent

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;

float4 fetch(read_only image2d_t image, sampler_t sampler, int x)
{
    return read_imagef(image, sampler, (int2)(x, 0));
}

event_t start_copy(local float *to, global float *from, event_t *earlier)
{
    return async_work_group_copy(to, from, 1, *earlier);
}

kernel void blend(read_only image2d_t image, sampler_t sampler, global float *values)
{
    local float weights[3];
    event_t events[2];

    events[0] = async_work_group_copy(weights, values, 1, 0);
    events[0] = start_copy(weights + 1, values + 1, events);
    events[1] = async_work_group_copy(weights + 2, values + 2, 1, 0);
    wait_group_events(2, events);
    values[3] = weights[0] * fetch(image, sampler, 0).x + weights[1] * fetch(image, nearest, 9).y + weights[2];
}

#if __OPENCL_C_VERSION__ >= 200
kernel void relay(read_only pipe int in, write_only pipe int out, queue_t queue, write_only image3d_t unused)
{
    reserve_id_t reservation = reserve_read_pipe(in, 1);
    clk_event_t event;
    int packet = 0;

    if (is_valid_reserve_id(reservation)) {
        read_pipe(in, reservation, 0, &packet);
        commit_read_pipe(in, reservation);
    }
    write_pipe(out, &packet);
    enqueue_marker(queue, 0, 0, &event);
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 1, &event, &event, ^{});
    release_event(event);
}
#endif
