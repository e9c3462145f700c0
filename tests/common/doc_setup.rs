// Included by the documentation's examples, so that they can run on a real device.

#[allow(dead_code)]
struct Setup {
    platform: clcheck::sys::cl_platform_id,
    device: clcheck::sys::cl_device_id,
    context: clcheck::sys::cl_context,
    queue: clcheck::sys::cl_command_queue,
    /// Built, and without kernel objects.
    program: clcheck::sys::cl_program,
    /// Its assertion fails in work-item 3.
    kernel: clcheck::sys::cl_kernel,
}

#[allow(dead_code)]
fn setup() -> Setup {
    use clcheck::{check, sys::*, Source};
    use std::ptr::{null, null_mut};
    let text = "kernel void k(ASSERT_DECLARE_UNIQUE_PARAMS) {\n int i = get_global_id(0);\n assert_n_x(i < 3, i, 0.5f);\n}";
    let (mut platforms, mut device) = ([null_mut(); 16], null_mut());
    unsafe {
        check!(clGetPlatformIDs(16, platforms.as_mut_ptr(), null_mut()));
        let has_device = |p: &cl_platform_id| clGetDeviceIDs(*p, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()) == 0;
        let platform = platforms.into_iter().find(has_device).expect("an OpenCL device");
        let context = check!(clCreateContext(null(), 1, &device, None, null_mut(), _));
        let queue = check!(clCreateCommandQueue(context, device, 0, _));
        let [program, other] = [(); 2].map(|()| {
            let program = Source::new("k.cl", text).unwrap().with_asserts().create_program(context).unwrap();
            check!(clBuildProgram(program, 0, null(), c"-cl-kernel-arg-info".as_ptr(), None, null_mut()));
            program
        });
        let kernel = check!(clCreateKernel(other, c"k".as_ptr(), _));
        Setup { platform, device, context, queue, program, kernel }
    }
}

#[allow(dead_code)]
fn broken_build() -> clcheck::Error {
    use clcheck::{sys::*, try_check, Source};
    use std::ptr::{null, null_mut};
    unsafe {
        let program = Source::new("k.cl", "kernel void k() { x; }").unwrap().create_program(setup().context).unwrap();
        try_check!(clBuildProgram(program, 0, null(), c"-Werror".as_ptr(), None, null_mut())).unwrap_err()
    }
}

#[allow(dead_code)]
fn failed_assertion() -> clcheck::kernel_assert::AssertFailure {
    use clcheck::{check, kernel_assert::AssertBuffer, sys::*};
    use std::ptr::{null, null_mut};
    let Setup { context, queue, kernel, .. } = setup();
    unsafe {
        let asserts = AssertBuffer::new(context).unwrap();
        asserts.bind(kernel).unwrap();
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &4, null(), 0, null(), null_mut()));
        asserts.take(queue).unwrap().unwrap()
    }
}
