//! Computes on the device and verifies the result, then makes four mistakes to show their reports.

mod common;

use clcheck::{check, sys::*, Source};
use common::{download, set_argument, upload};
use std::ptr::{null, null_mut};

const LENGTH: usize = 1000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, context, queue) = common::open();
    let saxpy = Source::new("examples/kernels/saxpy.cl", include_str!("kernels/saxpy.cl"))?;
    let typo = Source::new("examples/kernels/typo.cl", include_str!("kernels/typo.cl"))?;
    let x: Vec<f32> = (0..LENGTH).map(|i| i as f32).collect();
    let mut y = vec![1.0_f32; LENGTH];

    unsafe {
        let program = saxpy.create_program(context)?;
        let options = c"-cl-kernel-arg-info".as_ptr();
        check!(clBuildProgram(program, 1, &device, options, None, null_mut()));
        let kernel = check!(clCreateKernel(program, c"saxpy".as_ptr(), _));
        let (x_buffer, y_buffer) = (upload(context, &x), upload(context, &y));
        set_argument(kernel, 0, &2.0_f32);
        set_argument(kernel, 1, &x_buffer);
        set_argument(kernel, 2, &y_buffer);
        let global = LENGTH;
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
        download(queue, y_buffer, &mut y);
        assert!(x.iter().zip(&y).all(|(x, y)| *y == 2.0 * x + 1.0), "the result is wrong");
        println!("saxpy ran on the device, and all {LENGTH} results are right.");
        println!("Four mistakes follow. By default the first one would abort, with a backtrace.");

        clcheck::set_handler(|error| {
            eprintln!();
            clcheck::handler::log(error);
        });
        let local = 256;
        check!(clEnqueueNDRangeKernel(
            queue,
            kernel,
            1,
            null(),
            &global,
            &local,
            0,
            null(),
            null_mut()
        ));
        check!(clCreateKernel(program, c"saxby".as_ptr(), _));
        let a = 2.0_f64;
        check!(clSetKernelArg(kernel, 0, size_of_val(&a), (&raw const a).cast()));
        let broken = typo.create_program(context)?;
        check!(clBuildProgram(broken, 1, &device, null(), None, null_mut()));
    }
    Ok(())
}
