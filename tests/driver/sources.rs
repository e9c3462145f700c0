use crate::common::{assert_contains, Scratch};
use crate::device::Cl;
use clcheck::Source;
use std::io::ErrorKind;

const GOOD: &str =
    "// café\nkernel void k(global int *a) {\n    a[0] = __LINE__ + \\\n 10 * sizeof \"é\";\n}";
const BROKEN: &str = "// café\nkernel void k(global int *a) {\n\t/* é */ a[0] = qqqqqqq;\n}";

fn as_people_save_it(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let windows = text.replace('\n', "\r\n");
    vec![
        text.into(),
        format!("\u{feff}{windows}\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        text.chars().map(|c| c as u8).collect(),
    ]
}

#[track_caller]
fn assert_located(cl: &Cl, source: &Source, name: &str) {
    let report = format!("{:#}", cl.build(cl.program_of(source), "").unwrap_err());
    let entry = format!("\n    {name}:3:17: error: use of undeclared identifier 'qqqqqqq'\n");
    assert_contains(
        &report,
        &[&(entry + "        3 | \t/* é */ a[0] = qqqqqqq;\n          | \t               ^")],
    );
}

#[test]
fn every_encoding_builds_alike_and_is_located_alike() {
    let (cl, folder) = (Cl::open(), Scratch::new());
    for (good, broken) in as_people_save_it(GOOD).iter().zip(as_people_save_it(BROKEN)) {
        let source = Source::read(folder.write("k.cl", good)).unwrap();
        assert_eq!(cl.result_of(cl.build(cl.program_of(&source), "-Werror").unwrap()), [33]);
        let path = folder.write("k.cl", broken);
        assert_located(&cl, &Source::read(&path).unwrap(), path.to_str().unwrap());
    }
}

#[test]
fn any_name_survives_the_compiler() {
    let (cl, folder) = (Cl::open(), Scratch::new());
    let path = folder.write("my \"kernels\"/größe\\n ??/ it's:1:2: 核.cl", BROKEN);
    assert_located(&cl, &Source::read(&path).unwrap(), path.to_str().unwrap());
    // The names that drivers themselves give to a source.
    for name in ["input.cl", "1", "tempfile_a.cl", "error: k.cl", r"C:\new\x.cl"] {
        assert_located(&cl, &Source::new(name, BROKEN).unwrap(), name);
    }
    assert_located(&cl, &Source::new("a\n#error\x1b.cl", BROKEN).unwrap(), r"a\n#error\u{1b}.cl");
}

#[test]
fn macros_line_directives_and_assertions_keep_their_places() {
    let cl = Cl::open();
    let report =
        |source: Source| format!("{:#}", cl.build(cl.program_of(&source), "").unwrap_err());
    let in_macro = Source::new(
        "m.cl",
        "#define GET qqqqqqq\nkernel void k(global int *a) {\n  a[0] = GET;\n}",
    )
    .unwrap();
    assert_contains(
        &report(in_macro),
        &["m.cl:3:10: error: use of undeclared", "3 |   a[0] = GET;"],
    );
    let renumbered =
        Source::new("m.cl", "\n#line 40 \"part.cl\"\n\nconstant int a = qqqqqqq;").unwrap();
    assert_contains(
        &report(renumbered),
        &["part.cl:41:18: error: ", "41 | constant int a = qqqqqqq;"],
    );

    assert_located(&cl, &Source::new("k.cl", BROKEN).unwrap().with_asserts(), "k.cl");
    let including = BROKEN.replace("// café", "#include \"assert.cl\"");
    assert_located(&cl, &Source::new("k.cl", &including).unwrap().with_asserts(), "k.cl");
}

#[test]
fn an_error_in_an_included_file_is_not_placed_in_the_source() {
    let (cl, folder) = (Cl::open(), Scratch::new());
    folder.write("part.h", "\nconstant int a = qqqqqqq;\n");
    let error = cl
        .build(
            cl.program("#include \"part.h\"\n// not this line\n"),
            &format!("-I {}", folder.0.display()),
        )
        .unwrap_err();
    assert_contains(&format!("{error:#}"), &["part.h:2:18"]);
    assert!(!format!("{error:#}").contains("not this line"), "{error:#}");
}

#[test]
fn a_bad_file_is_refused_with_its_path_and_the_cause() {
    let folder = Scratch::new();
    let huge = folder.write("huge.cl", "");
    std::fs::File::options().write(true).open(&huge).unwrap().set_len(1 << 40).unwrap();
    let cases = [
        (folder.0.join("absent.cl"), ErrorKind::NotFound, "No such file"),
        (folder.0.clone(), ErrorKind::IsADirectory, "directory"),
        (folder.write("nul.cl", "a\r\nb\0"), ErrorKind::InvalidData, "line 2 holds a NUL"),
        (
            folder.write("bare16.cl", "k\0e\0"),
            ErrorKind::InvalidData,
            "UTF-16 without a byte-order mark",
        ),
        (
            folder.write("odd16.cl", b"\xFF\xFEk\0e"),
            ErrorKind::InvalidData,
            "middle of a character",
        ),
        (
            folder.write("lone16.cl", b"\xFF\xFE\n\0\0\xD8k\0"),
            ErrorKind::InvalidData,
            "line 2 is not valid UTF-16",
        ),
        (folder.write("utf32.cl", b"\xFF\xFE\0\0k\0\0\0"), ErrorKind::InvalidData, "UTF-32"),
        (
            folder.write("mixed.cl", b"\xEF\xBB\xBF\n\n\xE9"),
            ErrorKind::InvalidData,
            "line 3 is not UTF-8",
        ),
        (huge, ErrorKind::InvalidData, "more than 64 MiB"),
        ("/dev/zero".into(), ErrorKind::InvalidData, "more than 64 MiB"),
    ];
    for (path, kind, cause) in cases {
        let error = Source::read(&path).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert_contains(&error.to_string(), &[path.to_str().unwrap(), cause]);
    }
    assert!(Source::new("limit.cl", &" ".repeat(64 << 20)).is_ok());
    assert!(Source::new("limit.cl", &" ".repeat((64 << 20) + 1)).is_err());
}

#[test]
fn a_null_context_is_an_error_at_the_callers_place() {
    let _cl = Cl::open();
    let error = unsafe { Source::new("k.cl", "").unwrap().create_program(std::ptr::null_mut()) }
        .unwrap_err();
    assert_eq!(
        (error.code(), error.location().file()),
        (Some(clcheck::sys::CL_INVALID_CONTEXT), file!())
    );
}
