//! A histogram of bytes: the line-by-line port of port.c. No constant needs a cast.
//! Usage: cargo run --example port -- examples/kernels/histogram.cl

use clcheck::{check, fatal, sys::*, Source};
use std::ptr::{null, null_mut};

const LENGTH: usize = 10000;

// One statement a line, as in port.c.
#[rustfmt::skip]
fn main() -> Result<(), Box<dyn std::error::Error>> { unsafe {
    let path = std::env::args_os().nth(1).unwrap_or("examples/kernels/histogram.cl".into());
    let source = Source::read(path).unwrap_or_else(|error| { eprintln!("{error}"); std::process::exit(1) });

    let mut err;
    let mut platforms = [null_mut(); 16];
    let (mut count, mut chosen) = (0, 0);
    let mut device = null_mut();
    check!(clGetPlatformIDs(16, platforms.as_mut_ptr(), &mut count));
    while { err = clGetDeviceIDs(platforms[chosen], CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()); err == CL_DEVICE_NOT_FOUND }
          && chosen + 1 < count as usize { chosen += 1 }
    check!(err);
    let properties = [CL_CONTEXT_PLATFORM, platforms[chosen] as cl_context_properties, 0];
    let context = check!(clCreateContext(properties.as_ptr(), 1, &device, None, null_mut(), _));
    let queue = check!(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, _));

    let program = source.create_program(context)?;
    check!(clBuildProgram(program, 1, &device, c"-Werror".as_ptr(), None, null_mut()));
    let kernel = check!(clCreateKernel(program, c"histogram".as_ptr(), _));

    let mut data: [cl_uchar; LENGTH] = std::array::from_fn(|i| (i * i % 251) as cl_uchar);
    let (mut bins, zero, length) = ([0 as cl_uint; 256], 0 as cl_uint, LENGTH as cl_uint);
    let input = check!(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size_of_val(&data), data.as_mut_ptr().cast(), _));
    let output = check!(clCreateBuffer(context, CL_MEM_READ_WRITE, size_of_val(&bins), null_mut(), _));
    check!(clEnqueueFillBuffer(queue, output, (&raw const zero).cast(), size_of_val(&zero), 0, size_of_val(&bins), 0, null(), null_mut()));
    check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const input).cast()));
    check!(clSetKernelArg(kernel, 1, size_of_val(&length), (&raw const length).cast()));
    check!(clSetKernelArg(kernel, 2, size_of::<cl_mem>(), (&raw const output).cast()));
    check!(clSetKernelArg(kernel, 3, size_of_val(&bins), null()));

    let mut local: usize = 0;
    check!(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, size_of_val(&local), (&raw mut local).cast(), null_mut()));
    if local > 64 { local = 64 }
    let global = LENGTH.next_multiple_of(local);
    let mut event = null_mut();
    let mut state: cl_int = 0;
    check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &global, &local, 0, null(), &mut event));
    check!(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, size_of_val(&bins), bins.as_mut_ptr().cast(), 1, &event, null_mut()));
    check!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, size_of_val(&state), (&raw mut state).cast(), null_mut()));
    if state != CL_COMPLETE { fatal!("the kernel ended in state {state}") }

    let mut expected = [0 as cl_uint; 256];
    for byte in data { expected[byte as usize] += 1 }
    for i in 0..256 {
        if bins[i] != expected[i] { fatal!("bin {i} is wrong") } }
    println!("all 256 bins are right; bin 1 holds {}", bins[1]);

    check!(clReleaseEvent(event));
    check!(clReleaseMemObject(input));
    check!(clReleaseMemObject(output));
    check!(clReleaseKernel(kernel));
    check!(clReleaseProgram(program));
    check!(clReleaseCommandQueue(queue));
    check!(clReleaseContext(context));
    Ok(())
} }
