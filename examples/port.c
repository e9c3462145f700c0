/* A histogram of bytes, as a C host program. port.rs is its line-by-line port.
 * Usage: port examples/kernels/histogram.cl */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) do { cl_int e = (call); if (e != CL_SUCCESS) { \
    fprintf(stderr, "%s:%d: error %d\n", __FILE__, __LINE__, e); abort(); } } while (0)
#define LENGTH 10000

int main(int argc, char **argv) {
    static char text[65536];
    FILE *file = fopen(argc > 1 ? argv[1] : "examples/kernels/histogram.cl", "rb");
    if (!file) { perror("the kernel file"); return 1; }
    size_t text_length = fread(text, 1, sizeof text, file);
    fclose(file);

    cl_int err;
    cl_platform_id platforms[16];
    cl_uint count, chosen = 0;
    cl_device_id device;
    CHECK(clGetPlatformIDs(16, platforms, &count));
    while ((err = clGetDeviceIDs(platforms[chosen], CL_DEVICE_TYPE_ALL, 1, &device, NULL)) == CL_DEVICE_NOT_FOUND
           && chosen + 1 < count) chosen++;
    CHECK(err);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platforms[chosen], 0};
    cl_context context = clCreateContext(properties, 1, &device, NULL, NULL, &err); CHECK(err);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &err); CHECK(err);

    const char *strings = text;
    cl_program program = clCreateProgramWithSource(context, 1, &strings, &text_length, &err); CHECK(err);
    if ((err = clBuildProgram(program, 1, &device, "-Werror", NULL, NULL)) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        fputs(text, stderr);
    }
    CHECK(err);
    cl_kernel kernel = clCreateKernel(program, "histogram", &err); CHECK(err);

    cl_uchar data[LENGTH];
    cl_uint bins[256], zero = 0, length = LENGTH;
    for (size_t i = 0; i < LENGTH; i++) data[i] = (cl_uchar)(i * i % 251);
    cl_mem input = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof data, data, &err); CHECK(err);
    cl_mem output = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof bins, NULL, &err); CHECK(err);
    CHECK(clEnqueueFillBuffer(queue, output, &zero, sizeof zero, 0, sizeof bins, 0, NULL, NULL));
    CHECK(clSetKernelArg(kernel, 0, sizeof input, &input));
    CHECK(clSetKernelArg(kernel, 1, sizeof length, &length));
    CHECK(clSetKernelArg(kernel, 2, sizeof output, &output));
    CHECK(clSetKernelArg(kernel, 3, sizeof bins, NULL));

    size_t local;
    CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof local, &local, NULL));
    if (local > 64) local = 64;
    size_t global = (LENGTH + local - 1) / local * local;
    cl_event event;
    cl_int state;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, &event));
    CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof bins, bins, 1, &event, NULL));
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    if (state != CL_COMPLETE) { fprintf(stderr, "the kernel ended in state %d\n", state); abort(); }

    cl_uint expected[256] = {0};
    for (size_t i = 0; i < LENGTH; i++) expected[data[i]]++;
    for (size_t i = 0; i < 256; i++)
        if (bins[i] != expected[i]) { fprintf(stderr, "bin %zu is wrong\n", i); abort(); }
    printf("all 256 bins are right; bin 1 holds %u\n", bins[1]);

    CHECK(clReleaseEvent(event));
    CHECK(clReleaseMemObject(input));
    CHECK(clReleaseMemObject(output));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
    return 0;
}
