// The demo builds this file to show a compile error.
kernel void scale(global float *y, float factor) {
    y[get_global_id(0)] *= factr;
}
