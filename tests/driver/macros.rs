use crate::common::assert_contains;
use crate::device::{handled, Cl};
use crate::heap;
use clcheck::{check, check_build, check_dtor, sys, sys::*, try_check, Error, Status, StatusCode};
use std::cell::{Cell, RefCell};
use std::ffi::{c_char, c_void, CString};
use std::ptr::{null, null_mut};

#[test]
fn a_success_yields_its_value_and_touches_nothing_else() {
    let cl = Cl::open();
    let unseen = || -> u8 { panic!("the message was evaluated") };
    let ((), reports) = handled(|| unsafe {
        assert_eq!(check!(clFinish(cl.queue), "{}", unseen()), CL_SUCCESS);
        let () = try_check!(clFinish(cl.queue), "{}", unseen()).unwrap();
        let buffer: cl_mem =
            check!(clCreateBuffer(cl.context, 0, 4, null_mut(), _), "{}", unseen());
        let () = check_dtor!(clReleaseMemObject(buffer), "{}", unseen());
        assert_eq!(check_build!(CL_SUCCESS, null_mut(), "{}", unseen()), CL_SUCCESS);

        let before = heap::allocations();
        check!(clFinish(cl.queue));
        try_check!(clFinish(cl.queue), "step {before}").unwrap();
        assert_eq!(heap::allocations(), before);
    });
    assert_eq!(reports, [""; 0]);
}

#[test]
fn a_failure_describes_the_call() {
    let _cl = Cl::open();
    let (step, queue) = (7, null_mut());
    #[rustfmt::skip]
    let (error, line) = (unsafe { try_check!(sys::clFinish(queue), "step {step} of {}", 9) }.unwrap_err(), line!());
    assert_eq!(error.code(), Some(CL_INVALID_COMMAND_QUEUE));
    assert_eq!(error.function(), Some("clFinish"));
    assert_eq!(error.expression(), Some("sys::clFinish(queue)"));
    assert_eq!(error.message(), Some("step 7 of 9"));
    assert_eq!((error.location().file(), error.location().line()), (file!(), line));
    assert!(error.assertion().is_none() && error.build_logs().is_empty());
    assert_eq!(error.explanation().is_some(), cfg!(feature = "explain"));
    assert_eq!(format!("{error:?}"), format!("{error:#}"));
    assert!(format!("{error:#}").starts_with(
        "error: clFinish failed: CL_INVALID_COMMAND_QUEUE (-36)\n  --> tests/driver/macros.rs:"
    ));
}

#[test]
fn the_error_is_one_pointer_and_one_line() {
    fn is_portable<T: std::error::Error + Send + Sync + 'static>() {}
    is_portable::<Error>();
    assert_eq!(size_of::<Result<(), Error>>(), size_of::<usize>());
    let error = try_check!(CL_INVALID_VALUE, "two\nlines \x1b[2J").unwrap_err();
    assert!(error.to_string().ends_with(r"two\nlines \u{1b}[2J"), "{error}");
    assert_contains(
        &format!("{error:#}"),
        &["message: two\n         lines \\u{1b}[2J", "meaning: an argument is out of range"],
    );
}

#[test]
fn after_a_returning_handler_check_yields_the_status_or_null() {
    let _cl = Cl::open();
    let (values, reports) = handled(|| unsafe {
        (check!(clFlush(null_mut())), check!(clCreateUserEvent(null_mut(), _)))
    });
    assert_eq!((values, reports.len()), ((CL_INVALID_COMMAND_QUEUE, null_mut()), 2));
}

#[test]
fn arguments_are_evaluated_once_and_in_order() {
    let cl = Cl::open();
    let order = RefCell::new(Vec::new());
    let note = |step: u8| order.borrow_mut().push(step);
    let made = unsafe {
        try_check!(
            clCreateBuffer(
                (note(1), cl.context).1,
                (note(2), 0).1,
                (note(3), 0).1,
                (note(4), null_mut()).1,
                _
            ),
            "{:?}",
            note(5)
        )
    };
    assert_eq!(made.unwrap_err().code(), Some(CL_INVALID_BUFFER_SIZE));
    unsafe { check_build!((note(6), CL_SUCCESS).1, (note(7), null_mut()).1) };
    assert_eq!(order.take(), [1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn temporaries_live_through_the_report_and_to_the_end_of_the_statement(
) -> Result<(), Box<dyn std::error::Error>> {
    struct Name<'a>(CString, &'a Cell<bool>);
    impl Drop for Name<'_> {
        fn drop(&mut self) {
            self.1.set(true);
        }
    }
    let cl = Cl::open();
    let program = cl.build(cl.program("kernel void k() {}"), "")?;
    let dropped = Cell::new(false);
    let (made, dropped_in_statement) = unsafe {
        (
            try_check!(clCreateKernel(
                program,
                Name(CString::new("absent")?, &dropped).0.as_ptr(),
                _
            )),
            dropped.get(),
        )
    };
    assert!(!dropped_in_statement && dropped.get());
    assert_eq!(
        format!("{:#}", made.unwrap_err()).contains("no kernel `absent`"),
        cfg!(feature = "explain")
    );
    Ok(())
}

#[test]
fn opencl_calls_keep_their_coercions_and_take_fourteen_arguments() {
    unsafe extern "system" fn notify(_: *const c_char, _: *const c_void, _: usize, _: *mut c_void) {
    }
    let cl = Cl::open();
    let (buffer, mut host, origin, region) =
        (cl.buffer(16), [1_u8; 16], [0_usize; 3], [4_usize, 4, 1]);
    let mut event = null_mut();
    unsafe {
        let context =
            check!(clCreateContext(null(), true.into(), &cl.device, Some(notify), 0 as _, _,));
        check!(::clcheck::sys::clReleaseContext(context,),);
        check!(clEnqueueReadBufferRect(
            cl.queue,
            buffer,
            CL_TRUE,
            origin.as_ptr(),
            &origin[0],
            region.as_ptr(),
            0,
            0,
            Default::default(),
            0,
            &mut host as *mut _ as *mut _,
            0,
            null(),
            &mut event,
        ));
        check!(clReleaseEvent(event));
        check!(clReleaseMemObject(check!(clCreateBuffer(cl.context, 0, 4, null_mut(), _))));
    }
    assert_eq!(host, [0; 16]);
}

#[test]
fn other_calls_are_left_as_written() {
    fn generic<T: Default + PartialEq, U>(value: T, _: U) -> cl_int {
        (value != T::default()).into()
    }
    fn push(list: &mut Vec<usize>, value: usize) -> cl_int {
        list.push(value);
        0
    }
    fn apply(text: &str, action: impl Fn(&str) -> usize) -> cl_int {
        action(text) as cl_int
    }
    let (list, mut calls) = (&mut Vec::new(), 0);
    let mut next = || std::mem::replace(&mut calls, 0);
    let ((), reports) = handled(|| {
        check!(generic(0_u8, String::new()));
        check!(generic::<u8, Vec<u8>>(0, Vec::new()), "a message");
        check!(push(list, list.len()));
        check!(apply(&String::from(" "), |text| text.trim().len()));
        check!(next());
        check!(next() + next());
        check!(if list.is_empty() { -1 } else { 0 });
        check!([0, 1].into_iter().fold(0, |a, b| a * b));
        check!(Status(0));
    });
    assert_eq!(reports, [""; 0]);

    let err = CL_INVALID_VALUE;
    let functions = [
        try_check!(err),
        try_check!(generic(1, ")")),
        try_check!(generic(1, ()) + generic(0, ())),
        try_check!(err.abs()),
    ];
    assert_eq!(
        functions.map(|result| result.unwrap_err().function().map(String::from)),
        [None, Some("generic".into()), None, None]
    );
}

#[test]
fn the_placeholder_works_behind_any_callee() {
    struct Table {
        create: fn(u8, *mut cl_int) -> u8,
    }
    impl Table {
        #[allow(clippy::extra_unused_type_parameters)]
        fn make<A, B>(&self, value: u8, code: &mut cl_int) -> String {
            (self.create)(value, code).to_string()
        }
    }
    fn create(value: u8, code: *mut cl_int) -> u8 {
        unsafe { *code = -cl_int::from(value) };
        42
    }
    let table = Table { create };
    fn sized<T, const N: usize>(_: &mut cl_int) -> usize {
        N * size_of::<T>()
    }
    assert_eq!(try_check!(sized::<u16, 3>(_)).unwrap(), 6);
    assert_eq!(try_check!(create(0, _)).unwrap(), 42);
    assert_eq!(try_check!((table.create)(0, _), "message").unwrap(), 42);
    assert_eq!(try_check!(table.make::<u8, Vec<u8>>(0, _)).unwrap(), "42");
    assert_eq!(try_check!(Table::make::<u8, u8>(&table, 5, _)).unwrap_err().code(), Some(-5));
    assert_eq!(try_check!([create].first().unwrap()(30, _)).unwrap_err().code(), Some(-30));
}

#[test]
fn the_users_own_unsafe_block_may_be_inside() {
    let cl = Cl::open();
    let program = cl.program("kernel void k() { x; }");
    let error =
        try_check!(unsafe { clBuildProgram(program, 0, null(), null(), None, null_mut()) }, "why")
            .unwrap_err();
    assert_eq!((error.function(), error.build_logs().len()), (Some("clBuildProgram"), 1));
    cl.own(
        try_check!(unsafe { clCreateBuffer(cl.context, 0, 4, null_mut(), _) }),
        clReleaseMemObject,
    );
    let status = check!(unsafe {
        let queue = cl.queue;
        clFinish(queue)
    });
    assert_eq!(status, CL_SUCCESS);
}

#[test]
fn a_users_macro_passes_a_call_on_as_tokens_or_is_told_to() {
    macro_rules! as_tokens { ($($call:tt)*) => { try_check!($($call)*) }; }
    macro_rules! as_expression {
        ($call:expr) => {
            try_check!($call)
        };
    }
    let cl = Cl::open();
    let program = cl.program("oops");
    let seen = unsafe { as_tokens!(clBuildProgram(program, 0, null(), null(), None, null_mut())) }
        .unwrap_err();
    assert!(seen.build_logs().len() == 1 && !format!("{seen:#}").contains("$($call:tt)*"));
    let unseen =
        unsafe { as_expression!(clBuildProgram(program, 0, null(), null(), None, null_mut())) }
            .unwrap_err();
    assert_contains(&format!("{unseen:#}"), &["clBuildProgram failed", "note: ", "$($call:tt)*"]);
    let (_, reports) = handled(|| unsafe {
        check_build!(clBuildProgram(program, 0, null(), null(), None, null_mut()), program)
    });
    assert!(reports[0].contains("build log of") && !reports[0].contains("$($call:tt)*"));
}

#[test]
#[allow(non_snake_case)]
fn a_users_function_with_an_opencl_name_is_not_explained() {
    // Were these taken for OpenCL's, the wild pointers would be followed.
    unsafe extern "system" fn clCreateKernel(
        _: cl_program,
        _: *const c_char,
        code: *mut cl_int,
    ) -> cl_kernel {
        *code = CL_INVALID_KERNEL_NAME;
        null_mut()
    }
    fn clFinish<T>(_: T) -> cl_int {
        CL_INVALID_COMMAND_QUEUE
    }
    fn clBuildProgram(_: usize, _: &str, _: String, _: (u8, u32), _: [u64; 4], _: ()) -> cl_int {
        CL_BUILD_PROGRAM_FAILURE
    }
    let errors = [
        unsafe { try_check!(clCreateKernel(8 as _, 8 as _, _)) }.unwrap_err(),
        try_check!(clFinish(0_usize)).unwrap_err(),
        try_check!(clBuildProgram(8, "", String::new(), (1, 2), [3; 4], ())).unwrap_err(),
    ];
    for error in errors {
        assert!(error.explanation().is_none() && error.build_logs().is_empty(), "{error:#}");
    }
}

#[test]
fn a_binding_crate_names_its_own_codes() {
    #[derive(Clone, Copy, Default)]
    struct Blas(i32);
    impl StatusCode for Blas {
        fn code(self) -> cl_int {
            self.0
        }
        fn is_success(self) -> bool {
            self.0 >= 0
        }
        fn name(self) -> Option<&'static str> {
            (self.0 == -1008).then_some("BlasShortVector")
        }
    }
    fn plan(code: i32, status: &mut Blas) {
        status.0 = code;
    }
    assert!(try_check!(Blas(1)).is_ok());
    let report = format!("{:#}", try_check!(plan(-1008, _)).unwrap_err());
    assert_contains(&report, &["plan failed: BlasShortVector (-1008)"]);
    assert!(!report.contains("Direct3D"), "{report}");
    assert_contains(&try_check!(Blas(-9999)).unwrap_err().to_string(), &["unknown status (-9999)"]);
}

#[test]
fn a_message_that_fails_to_format_does_not_panic() {
    struct Failing;
    impl std::fmt::Display for Failing {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            Err(std::fmt::Error)
        }
    }
    assert_eq!(try_check!(-30, "before {}", Failing).unwrap_err().message(), Some("before "));
}
