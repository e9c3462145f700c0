use crate::common::child::{Child, Ending};
use crate::common::{assert_contains, Scratch};
use crate::device::Cl;
use clcheck::{check, sys::*, try_check};
use std::ptr::null_mut;

#[test]
fn the_first_calls_may_come_from_many_threads() {
    let child = Child::new(|_| {
        let start = std::sync::Barrier::new(32);
        std::thread::scope(|scope| {
            for _ in 0..32 {
                // Null handles, because some drivers cannot themselves start on many threads.
                scope.spawn(|| unsafe {
                    start.wait();
                    assert_eq!(clFinish(null_mut()), CL_INVALID_COMMAND_QUEUE);
                    assert_eq!(clRetainKernel(null_mut()), CL_INVALID_KERNEL);
                });
            }
        });
        drop(Cl::open());
    });
    for _ in 0..5 {
        child.returns("");
    }
}

#[test]
fn a_loader_without_drivers_says_where_it_looked() {
    let child = Child::new(|_| _ = unsafe { check!(clGetPlatformIDs(0, null_mut(), &mut 0)) });
    let folder = Scratch::new();
    let report = || {
        child.command("").env("OCL_ICD_VENDORS", &folder.0).env_remove("OCL_ICD_FILENAMES").aborts()
    };
    assert_contains(&report(), &["CL_PLATFORM_NOT_FOUND_KHR (-1001)"]);
    if cfg!(feature = "explain") {
        assert_contains(
            &report(),
            &[folder.0.to_str().unwrap(), "holds no .icd file", "pocl-opencl-icd"],
        );
        folder.write("gone.icd", "libgone.so\n");
        assert_contains(&report(), &["no working driver", "holds gone.icd"]);
    }
}

#[test]
fn a_status_checked_apart_from_a_missing_function_gets_a_note() {
    let _cl = Cl::open();
    let status = unsafe { clTerminateContextKHR(null_mut()) };
    let error = try_check!(status).unwrap_err();
    assert_contains(
        &format!("{error:#}"),
        &["(-59)", "note: this thread has called `clTerminateContextKHR`"],
    );
    assert!(!format!("{:#}", try_check!(status).unwrap_err()).contains("note"));
}

#[cfg(not(feature = "linked"))]
mod by_name {
    use super::*;
    use crate::mock::Mock;
    use std::ptr::null;

    #[test]
    fn a_bad_clcheck_library_is_the_error_and_nothing_panics() {
        let child = Child::new(|_| unsafe {
            let mut code = 0;
            assert!(clCreateContext(null(), 0, null(), None, null_mut(), &mut code).is_null());
            assert!(
                clCreateUserEvent(null_mut(), null_mut()).is_null()
                    && clSVMAlloc(null_mut(), 0, 1, 0).is_null()
            );
            clSVMFree(null_mut(), null_mut());
            assert!(try_check!(clBuildProgram(null_mut(), 0, null(), null(), None, null_mut()))
                .unwrap_err()
                .explanation()
                .is_some());
            check!(code);
        });
        let folder = Scratch::new();
        let cases = [
            (folder.0.join("absent.so"), "No such file"),
            (folder.write("text.so", "no library\n".repeat(20)), "invalid ELF header"),
        ];
        for (path, reason) in cases {
            let report = child.command("").env("CLCHECK_LIBRARY", &path).aborts();
            assert_contains(
                &report,
                &[
                    "CL_PLATFORM_NOT_FOUND_KHR",
                    "CLCHECK_LIBRARY",
                    path.to_str().unwrap(),
                    reason,
                    "install",
                ],
            );
            assert!(!report.contains("`libOpenCL.so.1`"), "{report}");
        }
    }

    #[test]
    fn without_a_library_the_report_lists_what_was_tried() {
        let child = Child::new(|_| _ = unsafe { check!(clGetPlatformIDs(0, null_mut(), &mut 0)) });
        // The system's search stops at a file that has the name, even if it is no library.
        let folder = Scratch::new();
        folder.write("libOpenCL.so.1", "");
        folder.write("libOpenCL.so", "");
        let report =
            child.command("").env("LD_LIBRARY_PATH", &folder.0).env("CLCHECK_LIBRARY", "").aborts();
        assert_contains(
            &report,
            &[
                "(-1001)",
                "tried `libOpenCL.so.1` (",
                "), `libOpenCL.so` (",
                "apt install ocl-icd-libopencl1",
            ],
        );
    }

    #[test]
    fn a_library_of_opencl_1_2_runs_kernels_and_refuses_later_functions() {
        let child = Child::new(|_| {
            let cl = Cl::open();
            assert_eq!(
                cl.result_of(
                    cl.build(cl.program("kernel void k(global int *a) { *a = 12; }"), "").unwrap()
                ),
                [12]
            );
            assert_contains(
                &format!("{:#}", cl.build(cl.program("oops"), "").unwrap_err()),
                &["k.cl:1:1: error"],
            );
            unsafe { check!(clCreateCommandQueueWithProperties(cl.context, cl.device, null(), _)) };
        });
        let words = "long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l, long m, long n";
        let mut source = String::from("#include <dlfcn.h>\n");
        for line in include_str!("../../src/sys/snapshot.rs").lines() {
            if let Some((name, _)) =
                line.strip_prefix("linked pub fn ").and_then(|rest| rest.split_once('('))
            {
                let real = format!(
                    "((long (*)({words}))dlsym(dlopen(\"libOpenCL.so.1\", RTLD_NOW), \"{name}\"))"
                );
                source += &format!(
                    "long {name}({words}) {{ return {real}({}); }}\n",
                    words.replace("long ", "")
                );
            }
        }
        let mock = Mock::compile(&source, &[]);
        let cause =
            format!("{} has no function `clCreateCommandQueueWithProperties`", mock.path.display());
        assert_contains(&mock.under(&child, "").aborts(), &["CL_INVALID_OPERATION (-59)", &cause]);
    }
}
