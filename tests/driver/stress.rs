//! The error path at bad moments.

use crate::common::child::{Child, Ending};
use crate::common::{assert_contains, drop_while_unwinding};
use crate::device::Cl;
use crate::heap;
use clcheck::{check, check_dtor, handler, set_handler, sys::*};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::thread;

#[test]
fn a_million_failures_each_reach_one_handler_while_it_is_swapped() {
    const THREADS: usize = 16;
    const EACH: usize = 62_500;
    static SEEN: [AtomicU8; THREADS * EACH] = [const { AtomicU8::new(0) }; THREADS * EACH];
    static CALLS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
    fn install(which: usize) {
        set_handler(move |error| {
            SEEN[error.message().unwrap().parse::<usize>().unwrap()].fetch_add(1, Relaxed);
            CALLS[which].fetch_add(1, Relaxed);
        });
    }
    let child = Child::new(|_| {
        let (_cl, done) = (Cl::open(), AtomicBool::new(false));
        install(0);
        thread::scope(|scope| {
            scope.spawn(|| {
                (0..).take_while(|_| !done.load(Relaxed)).for_each(|turn| install(turn % 2))
            });
            let workers = Vec::from_iter((0..THREADS).map(|worker| {
                scope.spawn(move || {
                    (worker * EACH..(worker + 1) * EACH)
                        .for_each(|id| _ = unsafe { check!(clFinish(null_mut()), "{id}") });
                    heap::live_bytes()
                })
            }));
            let held: Vec<_> = workers.into_iter().map(|worker| worker.join()).collect();
            done.store(true, Relaxed);
            assert!(held.iter().all(|bytes| *bytes.as_ref().unwrap() < 4096), "{held:?}");
        });
        assert!(SEEN.iter().all(|count| count.load(Relaxed) == 1));
        assert!(CALLS.iter().all(|calls| calls.load(Relaxed) > 0));
    });
    child.returns("");
}

#[test]
fn a_check_can_fail_in_an_event_callback() {
    static CALLED: AtomicBool = AtomicBool::new(false);
    unsafe extern "system" fn callback(event: cl_event, _: cl_int, _: *mut c_void) {
        check!(
            clGetEventInfo(
                event,
                CL_EVENT_COMMAND_TYPE,
                1,
                [0_u32].as_mut_ptr().cast(),
                null_mut()
            ),
            "in the callback"
        );
        CALLED.store(true, Relaxed);
    }
    let child = Child::new(|case| unsafe {
        if case == "log" {
            set_handler(handler::log);
        }
        let cl = Cl::open();
        let event = cl.user_event();
        check!(clSetEventCallback(event, CL_COMPLETE, Some(callback), null_mut()));
        check!(clSetUserEventStatus(event, CL_COMPLETE));
        while !CALLED.load(Relaxed) {
            thread::yield_now();
        }
    });
    assert_contains(&child.returns("log"), &["clGetEventInfo failed", "in the callback"]);
    assert_contains(
        &child.aborts("abort"),
        &["in the callback", "stack backtrace:\n   0: ", "callback\n"],
    );
}

#[test]
fn a_check_can_fail_during_unwinding() {
    struct Checked;
    impl Drop for Checked {
        fn drop(&mut self) {
            unsafe { check!(clFinish(null_mut()), "while unwinding") };
        }
    }
    let child = Child::new(|case| {
        if case == "panic" {
            set_handler(handler::panic);
        }
        drop_while_unwinding(Checked);
    });
    assert_contains(&child.returns("panic"), &["while unwinding"]);
    assert_contains(&child.aborts("abort"), &["while unwinding"]);
}

#[test]
fn a_check_can_fail_at_exit() {
    extern "C" fn at_exit() {
        unsafe { check_dtor!(clReleaseContext(null_mut()), "releasing at exit") };
        unsafe { check!(clFinish(null_mut()), "finishing at exit") };
    }
    let child = Child::new(|case| {
        if case == "log" {
            set_handler(handler::log);
        }
        // Before the library is loaded, so that it runs after the library's own clean-up.
        unsafe { libc::atexit(at_exit) };
        drop(Cl::open());
    });
    for text in [child.returns("log"), child.command("abort").aborts()] {
        assert_contains(&text, &["releasing at exit", "finishing at exit"]);
    }
}
