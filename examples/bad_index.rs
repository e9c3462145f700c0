//! An assertion in a kernel finds the one index among ten thousand that is out of range.

mod common;

use clcheck::{check, check_asserts, kernel_assert::AssertBuffer, sys::*, Source};
use common::{set_argument, upload};
use std::ptr::{null, null_mut};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (_, context, queue) = common::open();
    let source = Source::new("examples/kernels/gather.cl", include_str!("kernels/gather.cl"))?;
    let table = [0.5_f32; 100];
    let mut indices: Vec<cl_int> = (0..10_000).map(|i| i % 100).collect();
    indices[4321] = 100;

    unsafe {
        let program = source.with_asserts().create_program(context)?;
        check!(clBuildProgram(
            program,
            0,
            null(),
            c"-cl-kernel-arg-info".as_ptr(),
            None,
            null_mut()
        ));
        let kernel = check!(clCreateKernel(program, c"gather".as_ptr(), _));
        set_argument(kernel, 0, &upload(context, &table));
        set_argument(kernel, 1, &(table.len() as cl_int));
        set_argument(kernel, 2, &upload(context, &indices));
        set_argument(kernel, 3, &upload(context, &vec![0.0_f32; indices.len()]));
        let asserts = AssertBuffer::new(context)?;
        asserts.bind(kernel)?;

        let global = indices.len();
        check!(clEnqueueNDRangeKernel(
            queue,
            kernel,
            1,
            null(),
            &global,
            null(),
            0,
            null(),
            null_mut()
        ));
        // The default handler would print the same report, and abort.
        clcheck::with_handler(clcheck::handler::log, || check_asserts!(asserts, queue));
    }
    Ok(())
}
