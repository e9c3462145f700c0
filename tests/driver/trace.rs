use crate::common::assert_contains;
use crate::common::child::{Child, Ending};
use crate::device::{Cl, Driver};
use crate::mock::{self, Mock};
use clcheck::{check, check_dtor, sys::*, try_check};
use std::ptr::null_mut;

#[test]
fn clcheck_trace_prints_each_checked_call() {
    let child = Child::new(|_| unsafe {
        let cl = Cl::open();
        let buffer = check!(clCreateBuffer(cl.context, 0, 4, null_mut(), _));
        check_dtor!(clReleaseMemObject(buffer));
        try_check!(clFlush(null_mut())).unwrap_err();
        check!(1 - 1);
    });
    let text = child.command("").env("CLCHECK_TRACE", "1").returns();
    let lines: Vec<&str> =
        text.lines().filter(|line| line.starts_with("trace: tests/driver/trace.rs:")).collect();
    let calls = [
        "clCreateBuffer -> CL_SUCCESS (0)",
        "clReleaseMemObject -> CL_SUCCESS (0)",
        "clFlush -> CL_INVALID_COMMAND_QUEUE (-36)",
        "1 - 1 -> CL_SUCCESS (0)",
    ];
    assert_eq!(lines.len(), calls.len(), "{text}");
    for (line, call) in lines.iter().zip(calls) {
        assert!(line.contains(&format!(": {call} in ")) && line.ends_with('s'), "{line}");
    }
    assert_eq!(child.command("").env("CLCHECK_TRACE", "0").returns(), "");
}

#[test]
fn clcheck_sync_waits_for_each_command() {
    let child = Child::new(|_| unsafe {
        let cl = Cl::open();
        let kernel = cl.kernel(
            "kernel void k(global uint *a) { for (int i = 0; i < 50000; i++) *a = *a * 3 + i; }",
        );
        cl.set(kernel, 0, cl.buffer(4));
        let (mut event, mut status) = (null_mut(), CL_QUEUED);
        check!(clEnqueueTask(cl.queue, kernel, 0, std::ptr::null(), &mut event));
        check!(clGetEventInfo(
            event,
            CL_EVENT_COMMAND_EXECUTION_STATUS,
            4,
            (&raw mut status).cast(),
            null_mut()
        ));
        assert_eq!(status, CL_COMPLETE);
    });
    child.command("").env("CLCHECK_SYNC", "1").returns();
}

/// NVIDIA's driver reports the real fault. The CPU drivers do not, so a mock fails their wait.
#[test]
fn clcheck_sync_reports_a_fault_at_its_launch() {
    let child = Child::new(|case| {
        let cl = Cl::open();
        let program = cl
            .build(cl.program("kernel void stray(global int *a, long far) { a[far] = 1; }"), "")
            .unwrap();
        let kernel = cl.kernel_of(program, "stray");
        cl.set(kernel, 0, cl.buffer(4));
        cl.set::<i64>(kernel, 1, if case == "real" { 1 << 38 } else { 0 });
        if case != "real" {
            mock::finish_with(CL_INVALID_COMMAND_QUEUE);
        }
        let error = cl
            .launch(kernel, &[1], &[])
            .and_then(|()| unsafe { try_check!(clFinish(cl.queue)) })
            .unwrap_err();
        clcheck::handler::log(&error);
    });
    let (is_real, mock) = (Cl::open().driver == Driver::Nvidia, Mock::faulty());
    let command = || if is_real { child.command("real") } else { mock.under(&child, "mock") };
    let (early, late) = (command().env("CLCHECK_SYNC", "1").returns(), command().returns());
    println!("{early}{late}");
    assert_contains(
        &early,
        &["clEnqueueNDRangeKernel failed: ", "the launch of kernel `stray` was accepted"],
    );
    assert_contains(&late, &["clFinish failed: "]);
    assert_eq!(
        late.contains("an earlier command may be at fault") && late.contains("CLCHECK_SYNC=1"),
        cfg!(feature = "explain")
    );
}
