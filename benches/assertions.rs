//! The time of kernels whose assertions pass, over that of the same kernels without them.

mod support;

use clcheck::{check, kernel_assert::AssertBuffer, sys::*, Source};
use std::ptr::{null, null_mut};
use support::device::{Cl, Driver};

/// The second `none` shows the noise.
const VARIANTS: [(&str, &str); 6] = [
    ("none", "-DNONE"),
    ("none", "-DNONE"),
    ("off", "-DNDEBUG"),
    ("full", ""),
    ("light", "-DASSERT_LIGHT"),
    ("baseline", "-DBASELINE"),
];

fn main() {
    let cl = Cl::open();
    let (items, rounds): (usize, _) = match cl.driver {
        Driver::Nvidia => (1 << 26, 101),
        Driver::Oclgrind => (1 << 10, 9),
        _ => (1 << 22, 61),
    };
    println!(
        "Kernel time over that without assertions, on {}, {items} work-items",
        cl.device_text(CL_DEVICE_NAME)
    );
    let source =
        Source::new("assertions.cl", include_str!("assertions.cl")).unwrap().with_asserts();
    let programs = VARIANTS.map(|(_, define)| {
        cl.build(cl.program_of(&source), &format!("-cl-kernel-arg-info {define}")).unwrap()
    });
    let (buffers, record) = ([(); 3].map(|()| cl.buffer(4 * items)), cl.buffer(64));
    let asserts = unsafe { AssertBuffer::new(cl.context) }.unwrap();
    let queue = cl.queue_with(CL_QUEUE_PROFILING_ENABLE);

    println!(
        "{:14}{:>10}{}",
        "",
        "none, ms",
        VARIANTS[1..].iter().map(|(name, _)| format!("{name:>10}")).collect::<String>()
    );
    for name in ["memory_bound", "between_loads", "compute_bound", "hot_loop"] {
        let kernels = programs.map(|program| cl.kernel_of(program, name));
        for (kernel, (variant, _)) in kernels.into_iter().zip(VARIANTS) {
            (0..).zip(buffers).for_each(|(index, buffer)| cl.set(kernel, index, buffer));
            cl.set(kernel, 3, items as cl_int);
            match variant {
                "baseline" => cl.set(kernel, 4, record),
                _ => unsafe { asserts.bind(kernel) }.unwrap(),
            }
        }
        let (ratios, base) = support::ratios(rounds, kernels.len(), |variant| unsafe {
            kernel_seconds(queue, kernels[variant], items)
        });
        println!(
            "{name:14}{:>10.3}{}",
            base * 1e3,
            ratios[1..].iter().map(|ratio| format!("{ratio:>10.2}")).collect::<String>()
        );

        // A kernel that checked nothing would be fast too.
        assert_eq!((unsafe { asserts.take(queue) }.unwrap(), cl.read(record)), (None, [0]));
        for (kernel, (variant, _)) in
            kernels.into_iter().zip(VARIANTS).filter(|(_, (variant, _))| *variant != "baseline")
        {
            cl.set(kernel, 3, -1);
            unsafe { kernel_seconds(queue, kernel, items.min(1 << 16)) };
            assert_eq!(
                unsafe { asserts.take(queue) }.unwrap().is_some(),
                matches!(variant, "full" | "light")
            );
        }
    }
}

/// # Safety
/// The handles are live, and the kernel's buffers have `items` elements.
unsafe fn kernel_seconds(queue: cl_command_queue, kernel: cl_kernel, items: usize) -> f64 {
    let mut event = null_mut();
    check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &items, &256, 0, null(), &mut event));
    check!(clWaitForEvents(1, &event));
    let [start, end] = [CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END].map(|moment| {
        let mut nanoseconds: cl_ulong = 0;
        check!(clGetEventProfilingInfo(
            event,
            moment,
            8,
            (&raw mut nanoseconds).cast(),
            null_mut()
        ));
        nanoseconds
    });
    check!(clReleaseEvent(event));
    (end - start) as f64 * 1e-9
}
