/* The kernels of the assertion benchmark. Every test passes. */

#if defined(NONE)
#define PARAMS
#define TEST(t, n)
#elif defined(BASELINE)
/* The usual design: plain stores after a plain test, and a printf. */
#define PARAMS , global int *record
#define TEST(t, n) \
    if (!(t) && record[0] == 0) { \
        record[0] = __LINE__; record[1] = get_global_id(0); record[2] = n; \
        printf("%s:%d: %s failed in %d\n", __FILE__, __LINE__, #t, (int)get_global_id(0)); \
    }
#else
#include "assert.cl"
#define PARAMS ASSERT_DECLARE_PARAMS
#define TEST(t, n) assert_n(t, n)
#endif

#define INPUTS global const float *x, global const int *index, global float *y, int n

kernel void memory_bound(INPUTS PARAMS) {
    size_t i = get_global_id(0);
    float a = x[i];
    int j = index[i];
    TEST(j < n, j);
    y[i] = a + j;
}

kernel void between_loads(INPUTS PARAMS) {
    size_t i = get_global_id(0);
    int j = index[i];
    TEST(j < n, j);
    y[i] = x[i] + j;
}

#define STEP a = a * a * 0.25f + 0.5f;
#define EIGHT(what) what what what what what what what what

kernel void compute_bound(INPUTS PARAMS) {
    size_t i = get_global_id(0);
    float a = x[i];
    TEST(a < n, i);
    EIGHT(EIGHT(STEP))
    y[i] = a;
}

kernel void hot_loop(INPUTS PARAMS) {
    size_t i = get_global_id(0);
    float a = x[i];
    for (int k = 0; k < 64; k++) {
        STEP
        TEST(a < n, k);
    }
    y[i] = a;
}
