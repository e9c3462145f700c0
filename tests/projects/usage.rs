use crate::common::{assert_contains, stderr, stdout, succeed};
use crate::{Project, WITHOUT_BINDGEN};
use std::os::unix::process::ExitStatusExt;

#[test]
fn the_macros_work_renamed_singly_and_without_a_prelude() {
    let main = r#"
        #![no_implicit_prelude]
        #![deny(warnings)]
        #![allow(dead_code, non_upper_case_globals)]
        static value: u8 = 0;
        static status: u8 = 0;
        static code: u8 = 0;
        mod a { use ::cl::check; pub unsafe fn f(c: ::cl::sys::cl_context) { unsafe { check!(::cl::sys::clCreateUserEvent(c, _), "{c:?}"); } } }
        mod b { use ::cl::try_check; #[forbid(unsafe_code)] pub fn f(err: i32) -> bool { try_check!(err).is_err() } }
        mod c { use ::cl::check_dtor; pub fn f() { check_dtor!(unsafe { ::cl::sys::clFinish(0 as _) }) } }
        mod d { use ::cl::check_build; pub fn f() { unsafe { check_build!(0, 0 as _); } } }
        mod e { use ::cl::fatal; pub fn f() -> u8 { fatal!("{}", 1) } }
        mod f { use ::cl::check_asserts; pub fn f(a: &::cl::kernel_assert::AssertBuffer) { unsafe { check_asserts!(a, 0 as _, "x") } } }
        mod g { use ::cl::extension_fn; pub fn f() -> bool { unsafe { extension_fn!(0 as _, clIcdGetPlatformIDsKHR) }.is_err() } }
        fn main() { ::std::println!("{}", b::f(-5) && g::f()); }
    "#;
    for options in [WITHOUT_BINDGEN, "default-features = false, features = [\"trace\"]"] {
        assert_eq!(
            stdout(&succeed(&mut Project::with("cl", options, "").cargo("run", main))),
            "true\n"
        );
    }
}

#[test]
fn a_release_build_that_aborts_on_panic_still_checks_and_reports() {
    let main = r#"
        use clcheck::{check, check_dtor, sys::*};
        #[inline(never)]
        fn solver_step() {
            unsafe { check_dtor!(clReleaseContext(std::ptr::null_mut())) };
            unsafe { check!(clFinish(std::ptr::null_mut())) };
            println!("survived");
        }
        fn main() { solver_step(); println!("survived"); }
    "#;
    let project =
        Project::with("clcheck", WITHOUT_BINDGEN, "[profile.release]\npanic = \"abort\"\n");
    let output =
        project.cargo("run", main).arg("--release").env("RUST_BACKTRACE", "0").output().unwrap();
    assert_eq!(
        (output.status.signal(), &*stdout(&output)),
        (Some(libc::SIGABRT), ""),
        "{}",
        stderr(&output)
    );
    assert_contains(
        &stderr(&output),
        &[
            "ignored in a destructor",
            "cause: argument `command_queue` is null",
            "   0: user::solver_step\n",
        ],
    );
}
