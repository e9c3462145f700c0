use crate::common::{assert_contains, child::Child};
use crate::device::{handled, Cl, Driver};
use clcheck::{build_logs, check, check_build, dump_build_logs, sys::*, try_check, Status};
use std::ptr::{null, null_mut};

const BROKEN: &str = "kernel void k(global int *a) {\n    a[0] = missing;\n}";

#[test]
fn a_failed_build_carries_name_options_and_log() {
    let cl = Cl::open();
    let error = cl.build(cl.program(BROKEN), "-D A=1").unwrap_err();
    let [log] = error.build_logs() else { panic!("{error:#}") };
    assert_eq!(
        (log.device_name(), log.options(), log.status()),
        (&*cl.device_text(CL_DEVICE_NAME), "-D A=1", CL_BUILD_ERROR)
    );
    assert_contains(log.text(), &["undeclared identifier 'missing'"]);
    assert_contains(
        &format!("{error:#}"),
        &[log.device_name(), "options: -D A=1", "k.cl:2:12: error: ", "2 |     a[0] = missing;"],
    );
}

#[test]
fn a_failed_compile_and_check_build_carry_it_too() {
    let cl = Cl::open();
    let program = cl.program(BROKEN);
    let error = cl.compile(program).unwrap_err();
    assert!(Status(error.code().unwrap()).is_build_failure());
    assert_contains(error.build_logs()[0].text(), &["missing"]);

    let (status, reports) =
        handled(|| unsafe { check_build!(error.code().unwrap(), program, "pass {}", 2) });
    assert_eq!(Some(status), error.code());
    assert_contains(&reports[0], &["message: pass 2", "k.cl:2:12: error: "]);
}

#[test]
fn a_failed_link_gives_its_log_or_says_why_there_is_none() {
    let cl = Cl::open();
    let input = cl
        .compile(cl.program("int absent(void);\nkernel void k(global int *a) { a[0] = absent(); }"))
        .unwrap();
    // Oclgrind links what it should not, or exits, so its link is made to fail for want of a context.
    let context = if cl.driver == Driver::Oclgrind { null_mut() } else { cl.context };
    let (program, reports) = handled(|| unsafe {
        check!(clLinkProgram(context, 0, null(), null(), 1, &input, None, null_mut(), _))
    });
    assert!(program.is_null());
    match cl.driver {
        Driver::Pocl3 | Driver::Pocl7 | Driver::Oclgrind | Driver::Nvidia => {
            assert_contains(&reports[0], &["there is no build log: the driver returned no program"])
        }
        _ => assert_contains(&reports[0], &["build log of", "absent"]),
    }
}

#[test]
fn any_code_brings_the_logs_and_a_null_program_is_no_trouble() {
    let cl = Cl::open();
    let program = cl.program(BROKEN);
    let error =
        unsafe { try_check!(clBuildProgram(program, 1, null(), c"-w".as_ptr(), None, null_mut())) }
            .unwrap_err();
    assert_eq!((error.code(), error.build_logs()[0].options()), (Some(CL_INVALID_VALUE), "-w"));
    assert_contains(&format!("{error:#}"), &["the log is empty"]);

    let error = cl.build(null_mut(), "").unwrap_err();
    assert_contains(
        &format!("{error:#}"),
        &["CL_INVALID_PROGRAM", "there is no build log: the program is null"],
    );
    assert_eq!(unsafe { build_logs(null_mut()) }.unwrap_err(), Status(CL_INVALID_PROGRAM));
}

#[test]
fn a_long_log_is_printed_in_part_and_kept_whole() {
    let child = Child::new(|_| {
        let cl = Cl::open();
        let text: String = (0..300).map(|i| format!("#warning caution_{i}\n")).collect();
        let program = cl.program(&(text + "#error the_last\n"));
        let error = cl.build(program, "").unwrap_err();
        assert_contains(error.build_logs()[0].text(), &["caution_0", "caution_299", "the_last"]);
        let report = format!("{error:#}");
        assert_contains(
            &report,
            &["caution_0", "more lines (", "bytes) left out", "k.cl:301:2: error: the_last"],
        );
        assert!(report.lines().count() < 80 && !report.contains("caution_299"), "{report}");
        unsafe { dump_build_logs(program) };
        unsafe { dump_build_logs(null_mut()) };
    });
    assert_contains(
        &child.returns(""),
        &["k.cl:300:2: warning: caution_299", "no build log: ", "CL_INVALID_PROGRAM"],
    );
}

#[test]
fn a_program_from_plain_strings_is_located_too() {
    let cl = Cl::open();
    let mut strings = [
        c"kernel void k(global int *a) {\r\n".as_ptr(),
        c"a[0] = ".as_ptr(),
        c"missing; // caf\xE9\r\n}".as_ptr(),
    ];
    let program = cl.own(
        unsafe {
            try_check!(clCreateProgramWithSource(cl.context, 3, strings.as_mut_ptr(), null(), _))
        },
        clReleaseProgram,
    );
    assert_contains(
        &format!("{:#}", cl.build(program, "").unwrap_err()),
        &["<source>:2:8: error: ", "2 | a[0] = missing; // caf\u{fffd}\n"],
    );
}
