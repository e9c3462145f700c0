use crate::common::child::{has_returned, Child, Ending};
use crate::common::{assert_contains, drop_while_unwinding, stdout};
use crate::device::{handled, Cl};
use clcheck::{
    check, check_build, check_dtor, fatal, handler, set_dtor_handler, set_handler, sys::*,
    try_check, with_handler,
};
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::ExitStatusExt;
use std::ptr::{null, null_mut};
use std::sync::{mpsc, Barrier};
use std::{panic, thread};

/// The harness captures `eprintln!`.
fn say(text: &str) {
    std::io::stderr().write_all(format!("{text}\n").as_bytes()).unwrap();
}

#[inline(never)]
fn solver_step() {
    unsafe { check!(clFinish(null_mut()), "time step {}", 3) };
    say("survived");
}

struct Released;

impl Drop for Released {
    fn drop(&mut self) {
        unsafe { check_dtor!(clReleaseMemObject(null_mut())) }
    }
}

#[test]
fn the_default_reports_and_aborts_with_a_backtrace_from_the_users_frame() {
    let child = Child::new(|case| {
        if case == "chained" {
            let previous = set_handler(|_| {});
            set_handler(move |error| (say("cleaned up"), previous(error)).1);
        }
        solver_step()
    });
    for case in ["plain", "chained"] {
        let report = child.aborts(case);
        let backtrace = "stack backtrace:\n   0: driver::handlers::solver_step\n";
        assert_contains(
            &report,
            &[
                "error: clFinish failed: CL_INVALID_COMMAND_QUEUE (-36)",
                "message: time step 3",
                backtrace,
            ],
        );
        assert_eq!(report.starts_with("cleaned up\n"), case == "chained");
        assert!(!report.contains("survived") && !report.contains('\x1b'), "{report}");
    }
}

#[test]
fn buffered_output_is_flushed_and_a_held_lock_does_not_stop_the_abort() {
    extern "C" {
        static mut stdout: *mut libc::FILE;
        fn flockfile(file: *mut libc::FILE);
    }
    let child = Child::new(|case| {
        write!(std::io::stdout(), "rust's partial line").unwrap();
        unsafe { libc::printf(c"c's partial line".as_ptr()) };
        let (held, is_held) = mpsc::channel();
        let (holds_rust, holds_c) = (case.contains("rust"), case.contains("libc"));
        thread::spawn(move || {
            let _locks = holds_rust.then(|| (std::io::stdout().lock(), std::io::stderr().lock()));
            if holds_c {
                unsafe { flockfile(stdout) };
            }
            held.send(()).unwrap();
            loop {
                thread::park();
            }
        });
        is_held.recv().unwrap();
        let _own = (case == "own").then(|| std::io::stdout().lock());
        check!(CL_INVALID_VALUE);
    });
    for (case, rust, c) in [
        ("none", true, true),
        ("own", true, true),
        ("rust", false, true),
        ("libc", true, false),
        ("rust libc", false, false),
    ] {
        let output = child.command(case).output().unwrap();
        assert_eq!(output.status.signal(), Some(libc::SIGABRT), "{case}");
        assert_eq!(
            crate::common::stderr(&output).matches("CL_INVALID_VALUE (-30)").count(),
            1,
            "{case}"
        );
        let printed = crate::common::stdout(&output);
        assert_eq!(
            (printed.contains("rust's partial"), printed.contains("c's partial")),
            (rust, c),
            "{case}"
        );
    }
}

#[test]
fn colour_needs_a_terminal_and_no_no_color() {
    let child = Child::new(|_| _ = with_handler(handler::log, || check!(CL_INVALID_VALUE)));
    for no_color in [false, true] {
        let (mut controller, mut terminal) = (0, 0);
        assert_eq!(
            unsafe { libc::openpty(&mut controller, &mut terminal, null_mut(), null(), null()) },
            0
        );
        let mut command = child.command("");
        command
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .envs(no_color.then_some(("NO_COLOR", "1")));
        command.stderr(unsafe { File::from_raw_fd(terminal) }).returns();
        let mut screen = [0; 4096];
        let length = unsafe { File::from_raw_fd(controller) }.read(&mut screen).unwrap();
        let screen = String::from_utf8_lossy(&screen[..length]);
        assert_contains(&screen, &["CL_INVALID_VALUE"]);
        assert_eq!(screen.contains('\x1b'), !no_color, "{screen}");
    }
}

#[test]
fn concurrent_reports_do_not_interleave() {
    let child = Child::new(|case| {
        if case == "log" {
            set_handler(handler::log);
        }
        let start = Barrier::new(8);
        thread::scope(|scope| {
            for letter in 'a'..='h' {
                let start = &start;
                // Longer than a pipe writes in one piece.
                let message = format!("{}\n", letter.to_string().repeat(99)).repeat(1000) + "end";
                scope.spawn(move || {
                    (start.wait(), (0..5).for_each(|_| _ = check!(CL_INVALID_VALUE, "{message}")))
                });
            }
        });
    });
    for (text, count) in [(child.returns("log"), 40), (child.aborts("abort"), 1)] {
        let reports: Vec<&str> = text.split("error: ").skip(1).collect();
        assert_eq!(reports.len(), count);
        for report in reports {
            let (body, _) =
                report.split_once("message: ").unwrap().1.split_once("end\nmeaning").unwrap();
            let letters: Vec<char> = body.chars().filter(|c| !c.is_whitespace()).collect();
            assert!(letters.len() == 99_000 && letters.iter().all(|&c| c == letters[0]));
        }
    }
}

#[test]
fn every_fatal_path_goes_through_the_hook_and_try_check_does_not() {
    let child = Child::new(|_| {
        set_handler(|error| {
            say(&format!("hook {:?} with {} logs", error.code(), error.build_logs().len()))
        });
        let cl = Cl::open();
        let program = cl.program("kernel void k() { x; }");
        unsafe {
            check!(clFinish(cl.queue));
            try_check!(clFinish(null_mut())).unwrap_err();
            check!(clFinish(null_mut()));
            let status = check!(clBuildProgram(program, 0, null(), null(), None, null_mut()));
            check_build!(status, cl.program(""));
        }
        fatal!("no way {}", "out");
    });
    let text = child.aborts("");
    let hooked: Vec<&str> = text.lines().filter(|line| line.starts_with("hook")).collect();
    assert_eq!(
        hooked,
        [
            "hook Some(-36) with 0 logs",
            "hook Some(-11) with 1 logs",
            "hook Some(-11) with 1 logs",
            "hook None with 0 logs"
        ]
    );
    assert_contains(&text, &["the handler returned from `fatal!`: no way out"]);
}

#[test]
fn a_handler_can_replace_itself_and_its_own_failures_go_to_the_default() {
    let child = Child::new(|case| {
        match case {
            "replace" => set_handler(|_| {
                drop(set_handler(|error| say(&format!("second got {:?}", error.code()))))
            }),
            _ => set_handler(|_| _ = check!(CL_INVALID_KERNEL)),
        };
        check!(-1);
        check!(-2);
    });
    assert_eq!(child.returns("replace"), "second got Some(-2)\n");
    assert!(child.aborts("nested").starts_with("error: a call failed: CL_INVALID_KERNEL (-48)"));
}

#[test]
fn a_panicking_handler_leaves_the_thread_usable() {
    for _ in 0..2 {
        let payload =
            panic::catch_unwind(|| with_handler(handler::panic, || check!(CL_INVALID_VALUE)))
                .unwrap_err();
        assert_contains(
            payload.downcast_ref::<String>().unwrap(),
            &["error: a call failed: CL_INVALID_VALUE (-30)\n  --> "],
        );
    }
    assert_eq!(handled(|| check!(CL_INVALID_VALUE)).1.len(), 1);
}

#[test]
fn scopes_nest_and_belong_to_one_thread() {
    let child = Child::new(|_| {
        set_handler(|error| say(&format!("global {}", error.code().unwrap())));
        let named =
            |name| move |error: &clcheck::Error| say(&format!("{name} {}", error.code().unwrap()));
        with_handler(named("outer"), || {
            with_handler(named("inner"), || check!(-1));
            thread::spawn(|| check!(-2)).join().unwrap();
            check!(-3)
        });
        check!(-4);
    });
    assert_eq!(child.returns(""), "inner -1\nglobal -2\nouter -3\nglobal -4\n");
}

#[test]
fn check_dtor_prints_one_line_wherever_it_runs() {
    let child = Child::new(|case| match case {
        "plain" => with_handler(handler::abort, || drop(Released)),
        "unwinding" => drop_while_unwinding(Released),
        "thread-local" => {
            thread_local!(static LATE: Released = const { Released });
            thread::spawn(|| (LATE.with(|_| {}), handled(|| check!(-30)))).join().unwrap();
        }
        _ => {
            set_dtor_handler(|_| drop(Released));
            drop(Released);
        }
    });
    for case in ["plain", "unwinding", "thread-local", "inside its handler"] {
        let text = child.returns(case);
        assert!(text.starts_with("warning: error ignored in a destructor: clReleaseMemObject failed: CL_INVALID_MEM_OBJECT (-38)"), "{text}");
        assert_eq!(text.lines().count(), 1, "{case}: {text}");
    }
}

#[test]
fn check_dtor_has_its_own_hook_and_contains_a_panic() {
    let child = Child::new(|_| {
        set_dtor_handler(|error| {
            say(&format!("got {:?}", error.code()));
            panic!("in the handler")
        });
        drop(Released);
        drop_while_unwinding(Released);
    });
    assert_eq!(child.returns(""), "got Some(-38)\ngot Some(-38)\n");
}

#[test]
fn a_closed_full_or_unread_stderr_changes_no_outcome() {
    let child = Child::new(|case| {
        unsafe {
            let mut ends = [0; 2];
            libc::pipe(ends.as_mut_ptr());
            match case.split(' ').next().unwrap() {
                "closed" => libc::close(2),
                "full" => libc::dup2(libc::open(c"/dev/full".as_ptr(), libc::O_WRONLY), 2),
                "broken" => (libc::close(ends[0]), libc::dup2(ends[1], 2)).1,
                _ => libc::dup2(ends[1], 2),
            };
        }
        drop(Released);
        with_handler(handler::log, || check!(CL_INVALID_VALUE));
        if case.ends_with("abort") {
            check!(CL_INVALID_VALUE, "{}", "more than a pipe holds ".repeat(10_000));
        }
    });
    for state in ["closed", "full", "broken"] {
        let output = child.command(state).output().unwrap();
        assert!(has_returned(&output), "{state}: {}", stdout(&output));
        child.aborts(&format!("{state} abort"));
    }
    child.aborts("unread abort");
}
