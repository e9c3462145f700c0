//! What several examples start with.

#![allow(dead_code)]

use clcheck::{check, context_notify, fatal, sys::*, try_check};
use std::ptr::{null, null_mut};

/// The first device of the first platform that has one.
pub fn first_device() -> cl_device_id {
    let (mut platforms, mut count, mut device) = ([null_mut(); 16], 0, null_mut());
    unsafe {
        check!(clGetPlatformIDs(16, platforms.as_mut_ptr(), &mut count));
        for &platform in platforms.iter().take(count as usize) {
            if try_check!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()))
                .is_ok()
            {
                return device;
            }
        }
    }
    fatal!("none of the {count} OpenCL platforms has a device")
}

/// A context and a queue on that device. They live until the process ends.
pub fn open() -> (cl_device_id, cl_context, cl_command_queue) {
    let device = first_device();
    unsafe {
        let context =
            check!(clCreateContext(null(), 1, &device, Some(context_notify), null_mut(), _));
        (device, context, check!(clCreateCommandQueue(context, device, 0, _)))
    }
}

/// # Safety
/// `context` is live.
#[track_caller]
pub unsafe fn upload<T>(context: cl_context, data: &[T]) -> cl_mem {
    let host = data.as_ptr().cast_mut().cast();
    check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size_of_val(data), host, _))
}

/// # Safety
/// `queue` and `buffer` are live.
#[track_caller]
pub unsafe fn download(queue: cl_command_queue, buffer: cl_mem, data: &mut [f32]) {
    let (size, host) = (size_of_val(data), data.as_mut_ptr().cast());
    check!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, null(), null_mut()));
}

/// # Safety
/// `kernel` is live, and `value` is a live memory object where the kernel takes one.
#[track_caller]
pub unsafe fn set_argument<T>(kernel: cl_kernel, index: cl_uint, value: &T) {
    check!(clSetKernelArg(kernel, index, size_of::<T>(), std::ptr::from_ref(value).cast()));
}
