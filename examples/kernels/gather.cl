#include "assert.cl"

kernel void gather(global const float *table, int length, global const int *indices,
                   global float *out ASSERT_DECLARE_PARAMS) {
    size_t i = get_global_id(0);
    int index = indices[i];
    assert_n_r(index >= 0 && index < length, index);
    out[i] = table[index];
}
