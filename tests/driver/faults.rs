//! A driver that gives absurd answers. explanations.rs fails each query of each rule.

use crate::common::assert_contains;
use crate::common::child::{Child, Ending};
use crate::device::{handled, Cl};
use crate::heap;
use crate::mock::{self, Mock};
use clcheck::{check, sys::*, try_check, Error};
use std::ptr::{null, null_mut};

/// Fails each query that the error path of `attempt` makes, one at a time, and counts them.
pub fn fail_each_query(attempt: &dyn Fn() -> Result<(), Error>) -> usize {
    mock::fail_query(0);
    let whole = attempt().unwrap_err();
    let queries = mock::queries();
    for failing in 1..=queries {
        mock::fail_query(failing);
        let before = heap::live_bytes();
        let error = attempt().unwrap_err();
        assert_eq!((error.code(), error.function()), (whole.code(), whole.function()));
        assert!(format!("{error:#}").starts_with("error: cl"));
        drop(error);
        assert_eq!(heap::live_bytes(), before, "a leak when query {failing} fails");
    }
    mock::fail_query(0);
    queries as usize
}

#[test]
fn no_failed_query_hides_a_failed_build() {
    let child = Child::new(|_| {
        let cl = Cl::open();
        let program = cl.program("oops");
        assert!(fail_each_query(&|| cl.build(program, "").map(drop)) >= 8);
    });
    Mock::faulty().under(&child, "").returns();
}

fn cap_memory(spare_bytes: u64) {
    let pages: u64 = std::fs::read_to_string("/proc/self/statm")
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    let cap = pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64 + spare_bytes;
    assert_eq!(
        unsafe { libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: cap, rlim_max: cap }) },
        0
    );
}

#[test]
fn absurd_answers_give_a_short_harmless_report() {
    const LOG: u32 = CL_PROGRAM_BUILD_LOG;
    type Case = (&'static str, fn(&Cl), &'static [&'static str]);
    let cases: [Case; 13] = [
        ("size 0", |_| mock::answer(LOG, b""), &["the log is empty"]),
        (
            "size max",
            |_| mock::claim(LOG, b"", usize::MAX, 0),
            &["left out: the log has 18446744073709551615 bytes", "64 MiB"],
        ),
        ("growing", |_| mock::claim(LOG, b"it grew ", 100, 30), &["it grew xxx"]),
        ("exploding", |_| mock::claim(LOG, b"", 100, 30 << 20), &["left out: the log has "]),
        ("no NUL", |_| mock::answer(LOG, b"the end"), &["    the end"]),
        ("inner NUL", |_| mock::answer(LOG, b"before\0after\0"), &["before\\0after"]),
        ("not UTF-8", |_| mock::answer(LOG, b"caf\xE9 \xFF!\0"), &["caf\u{fffd} \u{fffd}!"]),
        ("one long line", |_| mock::claim(LOG, b"", 60 << 20, 0), &["xxx… (", "more bytes)"]),
        (
            "no memory",
            |_| (mock::claim(LOG, b"", 64 << 20, 0), cap_memory(8 << 20)).0,
            &["left out: the log has 67108864 bytes"],
        ),
        (
            "escapes",
            |_| {
                (
                    mock::answer(LOG, "\x1b]0;a\x07\rb\u{9b}\u{202e}".as_bytes()),
                    mock::answer(CL_DEVICE_NAME, b"gpu\x1b[2J\nerror: x"),
                )
                    .0
            },
            &[r"\u{1b}]0;a\u{7}\rb\u{9b}\u{202e}", r"`gpu\u{1b}[2J\nerror: x`"],
        ),
        (
            "huge name",
            |_| mock::claim(CL_DEVICE_NAME, b"", 10 << 20, 0),
            &["xxx… (10485560 more bytes)"],
        ),
        (
            "huge device list",
            |_| mock::claim(CL_PROGRAM_DEVICES, b"", usize::MAX, 0),
            &["there is no build log: listing the program's devices failed"],
        ),
        (
            "thousands of devices",
            |cl| {
                (
                    mock::answer(
                        CL_PROGRAM_DEVICES,
                        &(cl.device as usize).to_ne_bytes().repeat(5000),
                    ),
                    mock::claim(LOG, b"", 1 << 20, 0),
                )
                    .0
            },
            &["the logs of 4996 more devices"],
        ),
    ];
    let child = Child::new(|name| {
        let cl = Cl::open();
        let program = cl.program("");
        let (_, lie, parts) = cases.iter().find(|case| case.0 == name).unwrap();
        cap_memory(512 << 20);
        lie(&cl);
        // This mistake does not start the compiler, which would not fit the cap.
        let error =
            unsafe { try_check!(clBuildProgram(program, 1, null(), null(), None, null_mut())) }
                .unwrap_err();
        let report = format!("{error:#}");
        assert_contains(&report, &["clBuildProgram failed: CL_INVALID_VALUE"]);
        assert_contains(&report, parts);
        assert!(
            report.len() < 5000 && report.chars().all(|c| c == '\n' || !c.is_control()),
            "{report}"
        );
        if name == "inner NUL" {
            assert_eq!(error.build_logs()[0].text(), "before\0after");
        }
    });
    let mock = Mock::faulty();
    for (name, ..) in cases {
        println!("{name}");
        mock.under(&child, name).returns();
    }
}

#[test]
fn the_program_of_a_failed_link_is_released() {
    let child = Child::new(|_| unsafe {
        let cl = Cl::open();
        let input = cl.compile(cl.program("kernel void k() {}")).unwrap();
        let references = || {
            let mut count: cl_uint = 0;
            check!(clGetProgramInfo(
                input,
                CL_PROGRAM_REFERENCE_COUNT,
                4,
                (&raw mut count).cast(),
                null_mut()
            ));
            count
        };
        let before = references();
        mock::fail_links();
        mock::answer(CL_PROGRAM_BUILD_LOG, b"undefined symbol");
        let link = || {
            try_check!(clLinkProgram(
                cl.context,
                0,
                null(),
                c"-w".as_ptr(),
                1,
                &input,
                None,
                null_mut(),
                _
            ))
            .map(drop)
        };
        let error = link().unwrap_err();
        assert_eq!(
            (error.build_logs()[0].text(), error.build_logs()[0].options()),
            ("undefined symbol", "-w")
        );
        fail_each_query(&link);
        assert!(handled(|| check!(clLinkProgram(
            cl.context,
            0,
            null(),
            null(),
            1,
            &input,
            None,
            null_mut(),
            _
        )))
        .0
        .is_null());
        assert_eq!(references(), before);
    });
    Mock::faulty().under(&child, "").returns();
}
