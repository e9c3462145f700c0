//! The time of a successful call, over that of the same loop in C.
//! With `--count` it runs each loop once instead, for benches/instructions.py.

#[path = "../tests/common/mod.rs"]
mod common;
mod support;

use clcheck::{check, sys::*, try_check};
use std::ptr::{null, null_mut};
use support::device::Cl;

#[repr(C)]
#[derive(Clone, Copy)]
struct Handles {
    device: cl_device_id,
    queue: cl_command_queue,
    kernel: cl_kernel,
}

type Loop = unsafe extern "C" fn(&Handles, u32);

/// Each kind of work, and the number of calls in one timing.
const WORK: [(&str, u32); 3] = [("set_arg", 20_000), ("get_info", 20_000), ("launch", 100)];
const ONE: &usize = &1;

macro_rules! loops {
    ($h:ident, $value:ident, { $($setup:tt)* } $($call:expr),+) => { loops!(@each $h, $value, { $($setup)* }, $($call),+) };
    (@each $h:ident, $value:ident, $setup:tt, $($call:expr),+) => { [$(loops!(@one $h, $value, $setup, $call)),+] };
    (@one $h:ident, $value:ident, { $($setup:tt)* }, $call:expr) => {{
        #[allow(unused)]
        unsafe extern "C" fn run(&$h: &Handles, count: u32) {
            let mut value: u32 = 0;
            let $value = &raw mut value;
            $($setup)*
            for _ in 0..count {
                $call;
            }
        }
        run as Loop
    }};
}

macro_rules! by_hand {
    ($call:expr) => {{
        let status = $call;
        if status != 0 {
            panic!("failed: {}", { status })
        }
    }};
}

#[rustfmt::skip]
fn rust_loops() -> [(&'static str, [Loop; 3]); 6] {
    use ocl_core::{ArgVal, CommandQueue, DeviceId, DeviceInfo, Event, Kernel};
    [
        ("cl-sys, if", loops!(h, value, {}
            by_hand!(cl_sys::clSetKernelArg(h.kernel.cast(), 0, 4, value.cast())),
            by_hand!(cl_sys::clGetDeviceInfo(h.device.cast(), CL_DEVICE_MAX_COMPUTE_UNITS, 4, value.cast(), null_mut())),
            by_hand!(cl_sys::clEnqueueNDRangeKernel(h.queue.cast(), h.kernel.cast(), 1, null(), ONE, null(), 0, null(), null_mut())))),
        ("sys, if", loops!(h, value, {}
            by_hand!(clSetKernelArg(h.kernel, 0, 4, value.cast())),
            by_hand!(clGetDeviceInfo(h.device, CL_DEVICE_MAX_COMPUTE_UNITS, 4, value.cast(), null_mut())),
            by_hand!(clEnqueueNDRangeKernel(h.queue, h.kernel, 1, null(), ONE, null(), 0, null(), null_mut())))),
        ("check!", loops!(h, value, {}
            check!(clSetKernelArg(h.kernel, 0, 4, value.cast())),
            check!(clGetDeviceInfo(h.device, CL_DEVICE_MAX_COMPUTE_UNITS, 4, value.cast(), null_mut())),
            check!(clEnqueueNDRangeKernel(h.queue, h.kernel, 1, null(), ONE, null(), 0, null(), null_mut())))),
        ("try_check!", loops!(h, value, {}
            try_check!(clSetKernelArg(h.kernel, 0, 4, value.cast())).unwrap(),
            try_check!(clGetDeviceInfo(h.device, CL_DEVICE_MAX_COMPUTE_UNITS, 4, value.cast(), null_mut())).unwrap(),
            try_check!(clEnqueueNDRangeKernel(h.queue, h.kernel, 1, null(), ONE, null(), 0, null(), null_mut())).unwrap())),
        // cl3 always asks for an event, which has to be released.
        ("cl3", loops!(h, value, {}
            cl3::kernel::set_kernel_arg(h.kernel.cast(), 0, 4, value.cast()).unwrap(),
            cl3::device::get_device_info(h.device.cast(), CL_DEVICE_MAX_COMPUTE_UNITS).unwrap(),
            cl3::event::release_event(
                cl3::command_queue::enqueue_nd_range_kernel(h.queue.cast(), h.kernel.cast(), 1, null(), ONE, null(), 0, null()).unwrap()
            ).unwrap())),
        ("ocl-core", loops!(h, value, {
                let (kernel, queue) = (Kernel::from_raw_copied_ptr(h.kernel.cast()), CommandQueue::from_raw_copied_ptr(h.queue.cast()));
            }
            ocl_core::set_kernel_arg(&kernel, 0, ArgVal::scalar(&*value)).unwrap(),
            ocl_core::get_device_info(DeviceId::from_raw(h.device.cast()), DeviceInfo::MaxComputeUnits).unwrap(),
            ocl_core::enqueue_kernel(&queue, &kernel, 1, None, &[1; 3], None, None::<Event>, None::<&mut Event>).unwrap())),
    ]
}

fn c_loops() -> [Loop; 3] {
    let folder = common::Scratch::new();
    let (source, library) =
        (folder.write("calls.c", include_str!("calls.c")), folder.0.join("libcalls.so"));
    common::succeed(
        std::process::Command::new("gcc")
            .args(["-O2", "-shared", "-fPIC", "-o"])
            .args([&library, &source])
            .args(["-l:libOpenCL.so.1", "-Wl,-z,now"]),
    );
    let library = Box::leak(Box::new(unsafe { libloading::Library::new(library) }.unwrap()));
    WORK.map(|(name, _)| *unsafe { library.get::<Loop>(name.as_bytes()) }.unwrap())
}

/// callgrind counts what happens inside this function.
///
/// # Safety
/// The handles are live.
#[no_mangle]
#[inline(never)]
unsafe fn counted_loop(run: Loop, handles: &Handles, count: u32) {
    run(handles, count);
    std::hint::black_box(());
}

fn main() {
    let cl = Cl::open();
    let handles = Handles {
        device: cl.device,
        queue: cl.queue,
        kernel: cl.kernel("kernel void k(uint n) {}"),
    };
    cl.set(handles.kernel, 0, 0_u32);
    // C comes twice: the second shows the noise.
    let variants: Vec<(&str, [Loop; 3])> =
        [("C", c_loops()); 2].into_iter().chain(rust_loops()).collect();
    let run = |variant: usize, work: usize, count: u32| unsafe {
        let seconds = support::timed(|| variants[variant].1[work](&handles, count));
        check!(clFinish(cl.queue));
        seconds
    };

    if std::env::args().any(|argument| argument == "--count") {
        for (variant, (name, loops)) in variants.iter().enumerate().skip(1) {
            for (work, (work_name, _)) in WORK.iter().enumerate() {
                run(variant, work, 1);
                println!("{name}\t{work_name}\t1000");
                unsafe { counted_loop(loops[work], &handles, 1000) };
            }
        }
        return;
    }

    let binding = if cfg!(feature = "linked") { "linked" } else { "loaded" };
    println!("Time of a call over C's, {binding}, on {}", cl.device_text(CL_DEVICE_NAME));
    println!(
        "{:10}{:>9}{}",
        "",
        "C, ns",
        variants[1..].iter().map(|(name, _)| format!("{name:>12}")).collect::<String>()
    );
    for (work, (name, count)) in WORK.into_iter().enumerate() {
        let (ratios, base) =
            support::ratios(501, variants.len(), |variant| run(variant, work, count));
        println!(
            "{name:10}{:>9.1}{}",
            base * 1e9 / f64::from(count),
            ratios[1..].iter().map(|ratio| format!("{ratio:>12.2}")).collect::<String>()
        );
    }
}
