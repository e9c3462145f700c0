//! The C compiler is the oracle. An item that the headers lack cannot be checked against them, so
//! CI also runs this with the pinned headers, where `CLCHECK_TEST_PINNED` allows no such item.

use crate::c_oracle::{assertions, c_compiler, preprocessed, words, Assertions};
use crate::common::{stderr, Scratch};
use clcheck::sys::*;
use std::collections::BTreeSet;

const BUILT: &str = include_str!(concat!(env!("OUT_DIR"), "/bindings.rs"));
const SNAPSHOT: &str = include_str!("../../src/sys/snapshot.rs");

/// They differ from this machine in pointer width, `long`, or calling convention.
const OTHER_TARGETS: [&str; 4] = [
    "i686-pc-windows-gnu",
    "x86_64-pc-windows-gnu",
    "armv7-linux-gnueabihf",
    "aarch64-apple-darwin",
];

fn is_pinned() -> bool {
    std::env::var_os("CLCHECK_TEST_PINNED").is_some()
}

/// The names of the items that C disagrees with.
fn refuted(target: Option<&str>, assertions: &str) -> BTreeSet<String> {
    let folder = Scratch::new();
    let mut compiler = c_compiler(if target.is_some() { "clang" } else { "cc" });
    if let Some(target) = target {
        compiler.args([&format!("--target={target}"), "-ferror-limit=0", "-nostdlibinc"]);
    }
    let output = compiler
        .arg("-fsyntax-only")
        .arg(folder.write("check.c", format!("#include <wrapper.h>\n{assertions}")))
        .output()
        .unwrap();
    let log = stderr(&output);
    let errors = log.lines().filter(|line| line.contains("error: "));
    let names: BTreeSet<String> = errors
        .map(|line| if line.contains("static") { words(line).last().unwrap() } else { line }.into())
        .collect();
    assert_eq!(output.status.success(), names.is_empty(), "{log}");
    names
}

fn check(bindings: &str) {
    let Assertions { portable, host, checked, undeclared } = assertions(bindings);
    println!("{} items checked, {} not in these headers", checked.len(), undeclared.len());
    assert!(checked.len() > 1000 && (undeclared.is_empty() || !is_pinned()), "{undeclared:?}");
    let in_snapshot: BTreeSet<&str> = words(SNAPSHOT).collect();
    assert!(undeclared.iter().all(|name| in_snapshot.contains(&**name)), "{undeclared:?}");
    assert_eq!(refuted(None, &(host + &portable)), BTreeSet::new());
    for target in OTHER_TARGETS {
        let mut names = refuted(Some(target), &portable);
        // Debian 12's headers give its callback no calling convention; Khronos has mended that.
        names.retain(|name| is_pinned() || name != "clSetMemObjectDestructorAPPLE");
        assert_eq!(names, BTreeSet::new(), "{target}");
    }
}

#[test]
fn c_agrees_with_the_bindings_of_this_build() {
    check(BUILT);
}

#[test]
fn c_agrees_with_the_snapshot() {
    check(SNAPSHOT);
}

#[test]
fn c_finds_planted_faults() {
    let faults = [
        ("CL_MEM_READ_ONLY: cl_mem_flags = 4;", "CL_MEM_READ_ONLY: cl_mem_flags = 5;"),
        ("CL_FLT_MAX: cl_float = 3.4028235e38", "CL_FLT_MAX: cl_float = 3.4028233e38"),
        ("pub type cl_map_flags = cl_bitfield;", "pub type cl_map_flags = cl_uint;"),
        ("pub origin: usize, pub size: usize", "pub size: usize, pub origin: usize"),
        ("cl_float4, cl_float, 4, align 16", "cl_float4, cl_float, 4, align 4"),
        ("clFlush(command_queue: cl_command_queue)", "clFlush(command_queue: cl_context)"),
        ("arg_size: usize, arg_value", "arg_size: u64, arg_value"),
    ];
    let faulty = faults
        .iter()
        .fold(SNAPSHOT.to_owned(), |text, (right, wrong)| text.replacen(right, wrong, 1));
    let Assertions { portable, host, .. } = assertions(&faulty);
    let expected = [
        "CL_FLT_MAX",
        "CL_MEM_READ_ONLY",
        "_cl_buffer_region",
        "clFlush",
        "cl_float3",
        "cl_float4",
        "cl_map_flags",
    ];
    assert_eq!(refuted(None, &(host + &portable)), expected.map(String::from).into());
    // Only a 32-bit target tells `u64` from `usize`.
    assert!(refuted(Some(OTHER_TARGETS[0]), &portable).contains("clSetKernelArg"));
}

#[test]
fn nothing_in_the_headers_is_missing() {
    const NOT_FOR_RUST: [&str; 11] = [
        "CL_API_",
        "CL_EXT_PREFIX",
        "CL_EXT_SUFFIX",
        "CL_CALLBACK",
        "CL_ALIGNED",
        "CL_HAS_",
        "CL_USE_DEPRECATED_",
        "CL_TARGET_OPENCL_VERSION",
        "CL_PROGRAM_STRING_DEBUG_INFO",
        "CL_VERSION_1_",
        "CL_VERSION_2_",
    ];
    let headers = preprocessed();
    let ours: BTreeSet<&str> =
        words(BUILT).chain(words(include_str!("../../src/sys/version.rs"))).collect();
    let is_function =
        |word: &str| word.starts_with("cl") && word[2..].starts_with(char::is_uppercase);
    let wanted = words(&headers).filter(|word| word.starts_with("CL_") || is_function(word));
    let missing: BTreeSet<&str> = wanted
        .filter(|word| !ours.contains(word) && !word.starts_with("CL_VERSION_3_"))
        .filter(|word| !NOT_FOR_RUST.iter().any(|prefix| word.starts_with(prefix)))
        .collect();
    // Older headers hold provisional extensions, and names that Khronos has since dropped.
    assert!(missing.is_empty() || !is_pinned(), "{missing:?}");
    assert!(
        missing.iter().all(|word| word.contains("KHR") || !cfg!(feature = "bindgen")),
        "{missing:?}"
    );
    assert!(
        !ours.contains("clCreateCommandBufferKHR")
            && !ours.contains("CL_INVALID_COMMAND_BUFFER_KHR")
    );
}

#[test]
fn c_agrees_with_the_handwritten_items() {
    let image = cl_image_desc::default();
    let offset = &raw const image.mem_object as usize - &raw const image as usize;
    let mut text = format!(
        "_Static_assert(offsetof(cl_image_desc, mem_object) == {offset}, \"mem_object\");\n"
    );
    for (major, minor, patch) in [(0, 0, 0), (3, 1, 7), (1023, 1023, 4095), (1025, 1026, 4099)] {
        let packed = CL_MAKE_VERSION(major, minor, patch);
        assert_eq!(packed, CL_MAKE_VERSION_KHR(major, minor, patch));
        let parts = [
            ("MAJOR", CL_VERSION_MAJOR(packed)),
            ("MINOR", CL_VERSION_MINOR(packed)),
            ("PATCH", CL_VERSION_PATCH(packed)),
        ];
        for khr in ["", "_KHR"] {
            text += &format!("_Static_assert(CL_MAKE_VERSION{khr}({major}u, {minor}u, {patch}u) == {packed}u, \"make\");\n");
            for (part, value) in parts {
                text += &format!(
                    "_Static_assert(CL_VERSION_{part}{khr}({packed}u) == {value}, \"{part}\");\n"
                );
            }
        }
    }
    assert_eq!(refuted(None, &text), BTreeSet::new());
}
