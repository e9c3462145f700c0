/* An OpenCL library that passes each call to the real one, except for the faults that a test
 * asks for. The functions that it does not define are found in its dependency, the real loader. */
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#define REAL(function) ((__typeof__(&function))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #function))

static long queries, failing_query;
static int finish_status, launch_status, link_fails;
static struct answer { uint32_t name; const char *bytes; size_t length, claimed, growth; } answers[8];
static int answer_count;

/* The n-th query from now that would have succeeded fails instead; none does for 0. */
void mock_fail_query(long n) { queries = 0; failing_query = n; }
long mock_queries(void) { return queries; }
void mock_finish_with(int status) { finish_status = status; }
void mock_refuse_launches(int status) { launch_status = status; }
void mock_fail_links(void) { link_fails = 1; }

/* The query `name` claims a size, which grows at each call, and gives these bytes. */
void mock_answer(uint32_t name, const char *bytes, size_t length, size_t claimed, size_t growth) {
    int i = 0;
    while (i < answer_count && answers[i].name != name) i++;
    answers[i] = (struct answer){name, bytes, length, claimed, growth};
    answer_count += i == answer_count;
}

static int meddle(int status) { return status == 0 && ++queries == failing_query ? -6 : status; }

static int answer(struct answer *a, size_t size, void *value, size_t *size_ret) {
    size_t claimed = a->claimed;
    a->claimed += a->growth;
    if (value && size < claimed) return -30;
    if (value) {
        memset(value, 'x', claimed);
        memcpy(value, a->bytes, a->length < claimed ? a->length : claimed);
    }
    if (size_ret) *size_ret = claimed;
    return 0;
}

#define QUERY(function, parameters, ...) \
    int function(parameters, uint32_t name, size_t size, void *value, size_t *size_ret) { \
        for (int i = 0; i < answer_count; i++) \
            if (answers[i].name == name) return answer(&answers[i], size, value, size_ret); \
        return meddle(REAL(function)(__VA_ARGS__, name, size, value, size_ret)); \
    }
#define ONE void *object
#define TWO void *object, void *device
#define INDEXED void *object, uint32_t index

QUERY(clGetPlatformInfo, ONE, object)
QUERY(clGetDeviceInfo, ONE, object)
QUERY(clGetContextInfo, ONE, object)
QUERY(clGetCommandQueueInfo, ONE, object)
QUERY(clGetMemObjectInfo, ONE, object)
QUERY(clGetImageInfo, ONE, object)
QUERY(clGetSamplerInfo, ONE, object)
QUERY(clGetProgramInfo, ONE, object)
QUERY(clGetKernelInfo, ONE, object)
QUERY(clGetEventInfo, ONE, object)
QUERY(clGetEventProfilingInfo, ONE, object)
QUERY(clGetProgramBuildInfo, TWO, object, device)
QUERY(clGetKernelWorkGroupInfo, TWO, object, device)
QUERY(clGetKernelArgInfo, INDEXED, object, index)

int clGetDeviceIDs(void *platform, uint64_t type, uint32_t room, void *list, uint32_t *count) {
    return meddle(REAL(clGetDeviceIDs)(platform, type, room, list, count));
}

int clGetSupportedImageFormats(void *context, uint64_t flags, uint32_t type, uint32_t room, void *list, uint32_t *count) {
    return meddle(REAL(clGetSupportedImageFormats)(context, flags, type, room, list, count));
}

int clFinish(void *queue) {
    int status = REAL(clFinish)(queue);
    return status ? status : finish_status;
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, uint32_t dimensions, void *offset, void *global, void *local,
                           uint32_t count, void *events, void *event) {
    if (launch_status) return launch_status;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count, events, event);
}

int clRetainProgram(void *program);

/* A failing link hands out one more reference to its first input, whose count shows a leak. */
void *clLinkProgram(void *context, uint32_t devices, void *device_list, const char *options, uint32_t count,
                    void **inputs, void *notify, void *data, int *status) {
    if (!link_fails) return REAL(clLinkProgram)(context, devices, device_list, options, count, inputs, notify, data, status);
    clRetainProgram(inputs[0]);
    *status = -17;
    return inputs[0];
}
