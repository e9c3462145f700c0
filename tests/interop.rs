//! cl-sys, ocl and opencl3 beside this crate, in one binary and on a real driver.

#![cfg(target_os = "linux")]

#[path = "common/mod.rs"]
mod common;
#[path = "driver/device.rs"]
mod device;

use clcheck::{sys::*, try_check};
use common::assert_contains;
use device::Cl;
use std::ptr::{null, null_mut};

#[test]
fn calls_to_cl_sys_get_the_same_logs_and_explanations() {
    let cl = Cl::open();
    let (program, kernel) = (cl.program("oops"), cl.kernel("kernel void k() {}"));
    let theirs = unsafe {
        [
            try_check!(cl_sys::clBuildProgram(
                program.cast(),
                0,
                null(),
                c"-w".as_ptr(),
                None,
                null_mut()
            )),
            try_check!(cl_sys::clEnqueueNDRangeKernel(
                cl.queue.cast(),
                kernel.cast(),
                1,
                null(),
                &10,
                &4,
                0,
                null(),
                null_mut()
            )),
            try_check!(cl_sys::clCreateBuffer(cl.context.cast(), 0, 0, null_mut(), _)).map(drop),
        ]
    };
    let [build, launch, buffer] = theirs.map(Result::unwrap_err);
    assert_contains(&format!("{build:#}"), &["options: -w", "k.cl:1:1: error"]);
    assert_eq!(launch.explanation(), cl.launch(kernel, &[10], &[4]).unwrap_err().explanation());
    assert_contains(launch.explanation().unwrap(), &["10 is not a multiple of local size 4"]);
    assert_eq!(buffer.explanation(), Some("the buffer's size is 0"));
}

#[test]
fn structs_convert_both_ways() {
    let image = cl_image_desc {
        image_type: 1,
        image_width: 2,
        image_height: 3,
        image_depth: 4,
        image_array_size: 5,
        image_row_pitch: 6,
        image_slice_pitch: 7,
        num_mip_levels: 8,
        num_samples: 9,
        buffer: 16 as cl_mem,
    };
    let theirs = cl_sys::cl_image_desc::from(image);
    assert_eq!((theirs.image_depth, theirs.buffer as usize), (4, 16));
    assert_eq!(format!("{:?}", cl_image_desc::from(theirs)), format!("{image:?}"));
    let region = cl_buffer_region::from(cl_sys::cl_buffer_region::from(cl_buffer_region {
        origin: 1,
        size: 2,
    }));
    let format = cl_image_format::from(cl_sys::cl_image_format::from(cl_image_format {
        image_channel_order: 3,
        image_channel_data_type: 4,
    }));
    assert_eq!(
        (region.origin, region.size, format.image_channel_order, format.image_channel_data_type),
        (1, 2, 3, 4)
    );
}

fn fill(queue: cl_command_queue, buffer: cl_mem, value: cl_int) {
    unsafe {
        try_check!(clEnqueueWriteBuffer(
            queue,
            buffer,
            CL_TRUE,
            0,
            4,
            (&raw const value).cast(),
            0,
            null(),
            null_mut()
        ))
    }
    .unwrap();
}

#[test]
fn handles_pass_between_ocl_and_us() {
    let cl = Cl::open();
    let platform =
        ocl::Platform::new(unsafe { ocl::core::PlatformId::from_raw(cl.platform.cast()) });
    let device = ocl::Device::from(unsafe { ocl::core::DeviceId::from_raw(cl.device.cast()) });
    let context = ocl::Context::builder().platform(platform).devices(device).build().unwrap();
    let queue = ocl::Queue::new(&context, device, None).unwrap();
    let theirs = ocl::Buffer::<i32>::builder().queue(queue.clone()).len(1).build().unwrap();
    fill(queue.as_ptr().cast(), theirs.as_ptr().cast(), 41);
    let mut values = vec![0];
    theirs.read(&mut values).enq().unwrap();
    assert_eq!(values, [41]);

    let ours = cl.buffer(4);
    unsafe {
        let queue = ocl::core::CommandQueue::from_raw_copied_ptr(cl.queue.cast());
        let buffer = ocl::core::Mem::from_raw_copied_ptr(ours.cast());
        ocl::core::enqueue_write_buffer(
            &queue,
            &buffer,
            true,
            0,
            &[42],
            None::<ocl::core::Event>,
            None::<&mut ocl::core::Event>,
        )
        .unwrap();
    }
    assert_eq!(cl.read(ours), [42]);
}

#[test]
fn handles_pass_between_opencl3_and_us() {
    use opencl3::{
        command_queue::CommandQueue, context::Context, device::Device, memory::Buffer,
        memory::ClMem,
    };
    let cl = Cl::open();
    let context = Context::from_device(&Device::new(cl.device.cast())).unwrap();
    let queue = CommandQueue::create_default(&context, 0).unwrap();
    let theirs =
        unsafe { Buffer::<i32>::create(&context, CL_MEM_READ_WRITE, 1, null_mut()) }.unwrap();
    fill(queue.get().cast(), theirs.get().cast(), 43);
    let mut values = [0];
    unsafe { queue.enqueue_read_buffer(&theirs, CL_TRUE, 0, &mut values, &[]) }.unwrap();
    assert_eq!(values, [43]);

    let ours = cl.buffer(4);
    unsafe { try_check!(clRetainMemObject(ours)).and(try_check!(clRetainCommandQueue(cl.queue))) }
        .unwrap();
    let (queue, mut buffer) =
        (CommandQueue::new(cl.queue.cast(), 3), Buffer::<i32>::new(ours.cast()));
    unsafe { queue.enqueue_write_buffer(&mut buffer, CL_TRUE, 0, &[44], &[]) }.unwrap();
    assert_eq!(cl.read(ours), [44]);
}
