use crate::common::{assert_contains, Scratch};
use crate::device::{handled, Cl, Driver};
use clcheck::kernel_assert::{AssertBuffer, AssertFailure, HEADER};
use clcheck::{check_asserts, sys::*, try_check, Error, Source};
use std::ptr::{null, null_mut};

/// A built program whose kernels take an `int` buffer, and the record.
struct Asserting<'a> {
    cl: &'a Cl,
    program: cl_program,
    out: cl_mem,
    asserts: AssertBuffer,
}

impl<'a> Asserting<'a> {
    fn named(cl: &'a Cl, name: &str, text: &str, options: &str) -> Self {
        let program = cl.program_of(&Source::new(name, text).unwrap().with_asserts());
        cl.build(program, &format!("-Werror -cl-kernel-arg-info {options}")).unwrap();
        Asserting {
            cl,
            program,
            out: cl.buffer(64),
            asserts: unsafe { AssertBuffer::new(cl.context) }.unwrap(),
        }
    }

    /// The body of kernel `k` starts on line 1.
    fn body(cl: &'a Cl, body: &str, options: &str) -> Self {
        let text = format!("kernel void k(global int *out ASSERT_DECLARE_PARAMS) {{ size_t i = get_global_id(0); {body}\n}}");
        Asserting::named(cl, "k.cl", &text, options)
    }

    fn kernel(&self, name: &str) -> cl_kernel {
        let kernel = self.cl.kernel_of(self.program, name);
        self.cl.set(kernel, 0, self.out);
        unsafe { self.asserts.bind(kernel) }.unwrap();
        kernel
    }

    fn take(&self) -> Result<Option<AssertFailure>, Error> {
        unsafe { self.asserts.take(self.cl.queue) }
    }

    fn run(&self, global: &[usize], local: &[usize]) -> Option<AssertFailure> {
        self.cl.launch(self.kernel("k"), global, local).unwrap();
        self.take().unwrap()
    }
}

fn all_macros() -> Vec<(&'static str, &'static str, &'static str)> {
    let forms = ["", "last_"]
        .into_iter()
        .flat_map(|last| ["", "_n", "_x", "_n_x"].map(|values| (last, values)));
    forms
        .flat_map(|(last, values)| ["", "_r", "_r0"].map(|action| (last, values, action)))
        .collect()
}

/// One function a line, each with one macro. `out[0]` counts the test's evaluations, `out[1]` is
/// set after the macro, and `out[2]` is the macro's value or the function's.
fn program_of_all_macros() -> String {
    let (mut functions, mut cases) = (String::new(), String::new());
    for (index, (last, values, action)) in all_macros().into_iter().enumerate() {
        let arguments = values.replace("_n", ", -5000000000L").replace("_x", ", 2.5f");
        let test = format!("{last}assert{values}{action}((out[0]++, holds){arguments})");
        let (result, body, call) = match action {
            "" => ("void", format!("out[2] = {test}; out[1] = 1;"), ""),
            "_r" => ("void", format!("if (1) {test}; else out[1] = 9; out[1] = 1;"), ""),
            _ => ("int", format!("{test}; out[1] = 1; return 1;"), "out[2] = "),
        };
        functions += &format!(
            "{result} f{index}(global int *out, int holds ASSERT_DECLARE_PARAMS) {{ {body} }}\n"
        );
        cases += &format!("if (which == {index}) {call}f{index}(out, holds ASSERT_PARAMS);\n");
    }
    functions
        + "void earlier(ASSERT_DECLARE_UNIQUE_PARAMS) { assert(0); }\n"
        + "kernel void k(global int *out, int which, int holds, int second ASSERT_DECLARE_PARAMS) {\n"
        + "out[0] = out[1] = out[2] = 0; if (second) earlier(ASSERT_UNIQUE_PARAMS);\n"
        + &cases
        + "}"
}

fn language_versions(cl: &Cl) -> &'static [&'static str] {
    match cl.driver {
        Driver::Oclgrind => &["-cl-std=CL1.1", "-cl-std=CL1.2", "-cl-std=CL2.0"],
        Driver::Pocl7 => &["-cl-std=CL1.1", "-cl-std=CL1.2", "-cl-std=CL3.0"],
        _ => &["-cl-std=CL1.1", "-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"],
    }
}

#[test]
fn all_24_macros_work_in_every_language_version() {
    let cl = Cl::open();
    assert_eq!(all_macros().len(), 24);
    for version in language_versions(&cl) {
        let program = Asserting::named(&cl, "all.cl", &program_of_all_macros(), version);
        let kernel = program.kernel("k");
        let run = |which: usize, holds: cl_int, second: cl_int| {
            (1..)
                .zip([which as cl_int, holds, second])
                .for_each(|(index, value)| cl.set(kernel, index, value));
            cl.launch(kernel, &[1], &[]).unwrap();
            (program.take().unwrap(), cl.read::<3>(program.out))
        };
        for (index, (last, values, action)) in all_macros().into_iter().enumerate() {
            println!("{version} {last}assert{values}{action}");
            assert_eq!(run(index, 7, 0), (None, [1, 1, (action != "_r").into()]));

            let (failure, out) = run(index, 0, 0);
            let failure = failure.unwrap();
            assert_eq!(out, [1, action.is_empty().into(), 0]);
            assert_eq!(
                (failure.file(), failure.line(), failure.expression()),
                ("all.cl", index as u32 + 1, "(out[0]++, holds)")
            );
            assert_eq!(failure.int_value(), if values.contains('n') { -5_000_000_000 } else { 0 });
            assert_eq!(failure.float_value(), if values.contains('x') { 2.5 } else { 0.0 });
            assert_eq!((failure.count(), failure.global_id()), (1, [0; 3]));

            let second = run(index, 0, 1).0.unwrap();
            assert_eq!(
                (second.line(), second.count()),
                (if last.is_empty() { 25 } else { index as u32 + 1 }, 2)
            );
        }
    }
}

#[test]
fn switched_off_they_evaluate_nothing_and_take_no_parameter() {
    let cl = Cl::open();
    let defines = ["-DNDEBUG", "-DNASSERT"].into_iter().cycle();
    for (version, define) in language_versions(&cl).iter().zip(defines) {
        let program = Asserting::named(
            &cl,
            "all.cl",
            &program_of_all_macros(),
            &format!("{version} {define}"),
        );
        let kernel = program.kernel("k");
        assert_eq!(
            unsafe { clSetKernelArg(kernel, 4, size_of::<cl_mem>(), null()) },
            CL_INVALID_ARG_INDEX
        );
        for (index, (_, _, action)) in all_macros().into_iter().enumerate() {
            (1..)
                .zip([index as cl_int, 0, 1])
                .for_each(|(index, value)| cl.set(kernel, index, value));
            cl.launch(kernel, &[1], &[]).unwrap();
            assert_eq!(
                (program.take().unwrap(), cl.read(program.out)),
                (None, [0, 1, (action != "_r").into()])
            );
        }
    }
    let program = Asserting::body(
        &cl,
        "assert_reset; assert(undeclared); if (!assert(0)) return; out[i] = 4;",
        "-DNDEBUG",
    );
    assert_eq!((program.run(&[1], &[]), cl.read(program.out)), (None, [4]));
}

#[test]
fn pointers_wide_integers_and_floats_are_tests_and_macros_are_not_expanded() {
    let cl = Cl::open();
    let body = "\n#define NONE 0\nglobal int *none = 0; assert(out); assert((long)(i + 1) << 32); assert(0.5f); assert(none || NONE); assert(none);";
    for options in ["", "-cl-std=CL1.1"] {
        let failure = Asserting::body(&cl, body, options).run(&[1], &[]).unwrap();
        assert_eq!((failure.expression(), failure.count()), ("none || NONE", 2));
    }
}

#[test]
fn a_users_macros_do_not_disturb_the_header() {
    let cl = Cl::open();
    let names = [
        "n", "x", "y", "size", "line", "flags", "text", "value", "mask", "state", "record",
        "unused",
    ];
    let defines: String = names.iter().map(|name| format!("#define {name} 4\n")).collect();
    let text = defines + "#include \"assert.cl\"\nkernel void k(global int *out ASSERT_DECLARE_PARAMS) { assert_n(x < y, n); }";
    for options in ["", "-DASSERT_LIGHT"] {
        assert_eq!(
            Asserting::named(&cl, "k.cl", &text, options).run(&[1], &[]).unwrap().line(),
            14
        );
    }
}

#[test]
fn the_header_arrives_by_include_at_its_place_or_from_a_folder() {
    let cl = Cl::open();
    let kernel = "kernel void k(global int *out ASSERT_DECLARE_PARAMS) { assert(0); }";
    let cases = [
        ("#include \"assert.cl\" // twice\n  # include <assert.cl> /* and\n*/\n", Some(4)),
        ("#ifndef GUARD\n#define GUARD\n#define NDEBUG\n#include \"assert.cl\"\n#endif\n", None),
        ("#if 0\n#include \"assert.cl\"\n#endif\n", Some(4)),
        ("/*\n#include \"assert.cl\"\n*/\n", Some(4)),
        ("constant char s[] = \"/*\";\n#define NDEBUG\n#include \"assert.cl\"\n", None),
    ];
    for (head, line) in cases {
        let failure = Asserting::named(&cl, "k.cl", &format!("{head}{kernel}"), "").run(&[1], &[]);
        assert_eq!(
            failure.map(|failure| (failure.file().to_owned(), failure.line())),
            line.map(|line| ("k.cl".into(), line)),
            "{head}"
        );
    }

    let folder = Scratch::new();
    folder.write("assert.cl", HEADER);
    let program = cl.program(&format!("#include \"assert.cl\"\n#include \"assert.cl\"\n{kernel}"));
    cl.build(program, &format!("-Werror -cl-kernel-arg-info -I {}", folder.0.display())).unwrap();
    let own_copy = Asserting { program, ..Asserting::body(&cl, "", "") };
    assert_eq!(own_copy.run(&[1], &[]).unwrap().line(), 3);
}

#[test]
fn check_asserts_gives_one_report_for_a_million_failures() {
    let cl = Cl::open();
    let program = Asserting::body(&cl, "assert_n_x(i > 5000000, -1, 1.5f);", "");
    // Oclgrind interprets each work-item, and would take minutes.
    let items = if cl.driver == Driver::Oclgrind { 20_000 } else { 1_000_000 };
    cl.launch(program.kernel("k"), &[items], &[]).unwrap();
    let ((), reports) = handled(|| unsafe {
        check_asserts!(program.asserts, cl.queue, "step {}", 4);
        check_asserts!(&program.asserts, cl.queue,);
        check_asserts!(program.asserts, null_mut());
    });
    let count = format!("count: {items} failures in all");
    assert_contains(
        &reports[0],
        &[
            "assertion `i > 5000000` failed",
            file!(),
            "at: k.cl:1",
            "in: work-item (",
            "integer: -1",
            "float: 1.5",
            &count,
            "step 4",
        ],
    );
    assert_contains(&reports[1], &["clFinish failed", file!()]);
    assert_eq!(reports.len(), 2);
}

#[test]
fn all_fields_come_from_one_work_item() {
    let cl = Cl::open();
    let launches =
        std::env::var("CLCHECK_TEST_LAUNCHES").map_or(50, |count| count.parse().unwrap());
    let side = match cl.driver {
        Driver::Nvidia => 512,
        Driver::Oclgrind => 4,
        _ => 64,
    };
    for last in ["", "last_"] {
        let test = |text| format!("{last}assert_n_x({text}, n, -(float)n);");
        let body = format!(
            "long n = i + {side} * get_global_id(1);\nif (n % 2) {}\nelse {}",
            test("n < 0 && \"odd\""),
            test("!\"an even number\"")
        );
        let program = Asserting::body(&cl, &body, "-w");
        let (kernel, mut winners) = (program.kernel("k"), std::collections::HashSet::new());
        for _ in 0..launches {
            cl.launch(kernel, &[side, side], &[side / 2, 1]).unwrap();
            let failure = program.take().unwrap().unwrap();
            let [x, y, _] = failure.global_id();
            let n = x + side as u64 * y;
            let place =
                if n % 2 == 1 { (2, "n < 0 && \"odd\"") } else { (3, "!\"an even number\"") };
            assert_eq!(
                (
                    failure.int_value(),
                    failure.float_value(),
                    (failure.line(), failure.expression())
                ),
                (n as i64, -(n as f32), place)
            );
            assert_eq!(failure.count(), (side * side) as u64);
            winners.insert(n);
        }
        println!(
            "{last}assert: {launches} launches of {side}×{side}, none mixed, {} different winners",
            winners.len()
        );
    }
}

#[test]
fn the_count_stays_at_its_ceiling() {
    let cl = Cl::open();
    let program = Asserting::body(&cl, "if (get_global_size(0) == 1) ASSERT_UNIQUE_PARAMS[CLCHECK_AT_COUNT] = 0x7FFFFF00; else assert(0);", "");
    for (failures, count) in [(255, (1 << 31) - 1), (256, 1 << 31), (4096, 1 << 31)] {
        cl.launch(program.kernel("k"), &[1], &[]).unwrap();
        assert_eq!(program.run(&[failures], &[]).unwrap().count(), count);
    }
}

#[test]
fn assert_reset_clears_the_record() {
    let cl = Cl::open();
    for options in ["", "-DASSERT_LIGHT"] {
        assert_eq!(
            Asserting::body(&cl, "assert(i % 2); assert_reset;", options).run(&[16], &[16]),
            None
        );
        let failure = Asserting::body(&cl, "assert(0); assert_reset;\nassert(i != 9);", options)
            .run(&[16], &[16])
            .unwrap();
        assert_eq!((failure.line(), failure.global_id()[0], failure.count()), (2, 9, 1));
    }
}

#[test]
fn overlong_texts_are_cut_visibly() {
    let cl = Cl::open();
    let (name, test) =
        (format!("{}/k.cl", "é".repeat(200)), format!("out[0] && \"{}\"", "é".repeat(200)));
    let text =
        format!("kernel void k(global int *out ASSERT_DECLARE_PARAMS) {{ assert({test}); }}");
    let failure = Asserting::named(&cl, &name, &text, "").run(&[1], &[]).unwrap();
    assert_eq!(failure.file(), format!("…{}/k.cl", "é".repeat(125)));
    assert_eq!(failure.expression(), format!("out[0] && \"{}…", "é".repeat(122)));
}

#[test]
fn an_overwritten_record_is_an_error_once() {
    let cl = Cl::open();
    let program = Asserting::body(&cl, "ASSERT_UNIQUE_PARAMS[i] = ~0u;", "");
    for words in [1, 148] {
        cl.launch(program.kernel("k"), &[words], &[]).unwrap();
        assert_contains(&program.take().unwrap_err().to_string(), &["overwritten"]);
        assert_eq!(program.take().unwrap(), None);
    }
}

#[test]
fn take_waits_for_an_out_of_order_queue() {
    let cl = Cl::open();
    let program = Asserting::body(&cl, "uint x = out[0]; for (int j = 0; j < 100000; j++) x = x * x + 3; out[1] = x; assert(x == 1);", "");
    let queue = cl.queue_with(
        cl.limit::<u64>(CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
    );
    for _ in 0..3 {
        unsafe { try_check!(clEnqueueTask(queue, program.kernel("k"), 0, null(), null_mut())) }
            .unwrap();
    }
    assert_eq!(unsafe { program.asserts.take(queue) }.unwrap().unwrap().count(), 3);
}

#[test]
fn bind_goes_by_name_and_never_guesses() {
    let cl = Cl::open();
    let asserts = unsafe { AssertBuffer::new(cl.context) }.unwrap();
    let lookalike = cl.kernel("kernel void k(global uint *record) { *record = 1; }");
    unsafe { asserts.bind(lookalike) }.unwrap();
    assert_eq!(cl.launch(lookalike, &[1], &[]).unwrap_err().code(), Some(CL_INVALID_KERNEL_ARGS));
    unsafe { asserts.bind(cl.kernel("kernel void k() {}")) }.unwrap();
    assert_eq!(unsafe { asserts.bind(null_mut()) }.unwrap_err().code(), Some(CL_INVALID_KERNEL));

    let source = Source::new("k.cl", "kernel void k(ASSERT_DECLARE_UNIQUE_PARAMS) { assert(0); }")
        .unwrap()
        .with_asserts();
    let bound =
        unsafe { asserts.bind(cl.kernel_of(cl.build(cl.program_of(&source), "-w").unwrap(), "k")) };
    match cl.driver {
        Driver::Pocl3 | Driver::Pocl7 | Driver::Nvidia => {
            assert_contains(&bound.unwrap_err().to_string(), &["kernel `k`", "-cl-kernel-arg-info"])
        }
        _ => bound.unwrap(),
    }
}

#[test]
fn two_programs_with_assertions_link() {
    let cl = Cl::open();
    let texts = ["void f(int n ASSERT_DECLARE_PARAMS) { assert(n); }", "void f(int n ASSERT_DECLARE_PARAMS);\nkernel void k(ASSERT_DECLARE_UNIQUE_PARAMS) { assert(1); f(0 ASSERT_PARAMS); }"];
    let parts = texts.map(|text| {
        cl.compile(cl.program_of(&Source::new("part.cl", text).unwrap().with_asserts())).unwrap()
    });
    let linked = unsafe {
        try_check!(clLinkProgram(
            cl.context,
            0,
            null(),
            null(),
            2,
            parts.as_ptr(),
            None,
            null_mut(),
            _
        ))
    };
    assert!(!cl.kernel_of(cl.own(linked, clReleaseProgram), "k").is_null());
}

#[test]
fn assert_light_records_the_line_and_the_work_item() {
    let cl = Cl::open();
    let body = "\nassert_n(i != 5 || get_global_id(1) + 1 != get_global_size(1) || get_global_id(2) + 1 != get_global_size(2), 3);";
    let program = Asserting::body(&cl, body, "-DASSERT_LIGHT");
    assert_eq!(program.run(&[4], &[]), None);
    for (global, id) in [(&[8][..], [5, 0, 0]), (&[8, 7], [5, 6, 0]), (&[8, 7, 3], [5, 6, 2])] {
        let failure = program.run(global, &[]).unwrap();
        assert_eq!((failure.line(), failure.global_id(), failure.expression()), (2, id, ""));
    }
    for version in language_versions(&cl) {
        Asserting::named(
            &cl,
            "all.cl",
            &program_of_all_macros(),
            &format!("{version} -DASSERT_LIGHT"),
        );
    }

    let far = Asserting::body(&cl, "assert(0);", "-DASSERT_LIGHT");
    let (offset, global) = ([20_000_usize, 1, 2], [1_usize; 3]);
    unsafe {
        try_check!(clEnqueueNDRangeKernel(
            cl.queue,
            far.kernel("k"),
            3,
            offset.as_ptr(),
            global.as_ptr(),
            null(),
            0,
            null(),
            null_mut()
        ))
    }
    .unwrap();
    assert_contains(
        &handled(|| unsafe { check_asserts!(far.asserts, cl.queue) }).1[0],
        &["at: line 1", "(3616, 1, 2)", "larger than shown"],
    );
}
