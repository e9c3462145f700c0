kernel void histogram(global const uchar *data, uint length, global uint *bins, local uint *own) {
    for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0)) own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < length) atomic_inc(&own[data[get_global_id(0)]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0)) atomic_add(&bins[bin], own[bin]);
}
