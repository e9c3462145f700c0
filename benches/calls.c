/* The C side of benches/calls.rs: the same three loops, with a hand-written if. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

struct handles { void *device, *queue, *kernel; };

/* Declared here, so that the machine needs no OpenCL headers. */
int clSetKernelArg(void *, unsigned, size_t, const void *);
int clGetDeviceInfo(void *, unsigned, size_t, void *, size_t *);
int clEnqueueNDRangeKernel(void *, void *, unsigned, const size_t *, const size_t *, const size_t *, unsigned, const void *, void *);

#define LOOP(name, call) \
    void name(const struct handles *given, unsigned count) { \
        struct handles h = *given; \
        unsigned value = 0; \
        static const size_t one = 1; \
        while (count--) { \
            int status = call; \
            if (status != 0) { fprintf(stderr, "failed: %d\n", status); abort(); } \
        } \
    }

LOOP(set_arg, clSetKernelArg(h.kernel, 0, 4, &value))
LOOP(get_info, clGetDeviceInfo(h.device, 0x1002 /* CL_DEVICE_MAX_COMPUTE_UNITS */, 4, &value, NULL))
LOOP(launch, clEnqueueNDRangeKernel(h.queue, h.kernel, 1, NULL, &one, NULL, 0, NULL, NULL))
