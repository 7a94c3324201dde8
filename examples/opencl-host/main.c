/* Compiles LLVM IR inside the process, as a JIT would, and runs it on the first OpenCL device. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <spvllc/spvllc.h>
#include <stdio.h>
#include <stdlib.h>

static const char ir[] = "declare spir_func i64 @_Z13get_global_idj(i32)\n"
                         "define spir_kernel void @square(ptr addrspace(1) %values) {\n"
                         "  %i = call spir_func i64 @_Z13get_global_idj(i32 0)\n"
                         "  %place = getelementptr float, ptr addrspace(1) %values, i64 %i\n"
                         "  %x = load float, ptr addrspace(1) %place\n"
                         "  %y = fmul float %x, %x\n"
                         "  store float %y, ptr addrspace(1) %place\n"
                         "  ret void\n"
                         "}\n";

static void print_diagnostic(void *stream, const char *message)
{
    fprintf(stream, "%s\n", message);
}

static void check(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

static cl_program compile(cl_context context)
{
    SpvllcInput input = {.name = "square.ll", .data = ir, .size = sizeof ir - 1};
    SpvllcOptions options = {
        .triple = "spirv64", .on_diagnostic = print_diagnostic, .user_data = stderr};
    SpvllcOutput module;
    cl_int status;

    if (spvllc_compile(&input, &options, &module) != SPVLLC_OK)
        exit(EXIT_FAILURE);
    cl_program program = clCreateProgramWithIL(context, module.data, module.size, &status);
    spvllc_free_output(&module);
    check(status, "loading the module");
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "building it");
    return program;
}

int main()
{
    float values[] = {1, 2, 3, 4};
    size_t count = sizeof values / sizeof *values;
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;

    check(clGetPlatformIDs(1, &platform, nullptr), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "finding a device");
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "making a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
    check(status, "making a queue");
    cl_kernel kernel = clCreateKernel(compile(context), "square", &status);
    check(status, "finding the kernel");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
    check(status, "making a buffer");

    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "passing the buffer");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr),
          "running");
    check(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr),
        "reading the result");
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
    return EXIT_SUCCESS;
}
