//! cl-sys is a second oracle: each item that it exports is compared with ours.

use crate::common::{stdout, succeed};
use crate::{Project, ROOT, WITHOUT_BINDGEN};
use std::collections::BTreeSet;
use std::process::Command;

/// Patterns over the names that differ, and why they do.
const DIFFERENCES: &[(&str, &str)] = &[
    ("clGetExtensionFunctionAddress:", "cl-sys omits the pointer that it returns"),
    ("cl_kernel_arg_type_qualifier:", "it is a 64-bit bitfield in C, and has 32 bits in cl-sys"),
    ("CL_PROGRAM_BINARY_TYPE_", "cl_program_binary_type has 32 bits; cl-sys gives its values 64"),
    (
        "CL_CONTEXT_PLATFORM: CL_CONTEXT_INTEROP_USER_SYNC: CL_DEVICE_PARTITION_EQUALLY: CL_DEVICE_PARTITION_BY_",
        "these go into lists of intptr_t; cl-sys makes them cl_uint",
    ),
    ("CL_VERSION_1_ CL_VERSION_2_ CL_KHR_GL_SHARING:", "flags for the preprocessor, which mean nothing in Rust"),
    ("D3D DXVA d3d", "Direct3D's headers are not bound"),
    ("GL_TEXTURE_1D GL_TEXTURE_2D GL_TEXTURE_3D GL_TEXTURE_BUFFER GL_TEXTURE_CUBE GL_TEXTURE_RECT", "OpenGL's own constants"),
    ("CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE:", "Apple's own, in neither the Khronos headers nor the registry"),
];

const COMPARE: &str = r#"
    #![allow(warnings)]
    use clcheck::sys as ours;
    fn of<T>(_: impl FnOnce() -> T) -> String { shape(std::any::type_name::<T>()) }
    /// cl-sys has one type for all handles, so pointers count as equal. So do callbacks' ABIs.
    fn shape(name: &str) -> String {
        let name = name.replace("unsafe ", "").replace("extern \"C\" ", "").replace("extern \"system\" ", "");
        let name = name.replace("*const ", "*").replace("*mut ", "*");
        let parts = name.split_inclusive([',', '(', ')', ' ', '<', '>']);
        parts.map(|part| if part.starts_with('*') { format!("ptr{}", part.trim_start_matches(|c: char| !",()<> ".contains(c))) } else { part.into() }).collect()
    }
    fn compare(name: &str, theirs: String, ours: String) {
        // No difference is a reason for a constant's value to differ.
        assert_eq!(theirs.split_once(": ").map(|both| both.0), ours.split_once(": ").map(|both| both.0), "{name}");
        if theirs != ours { println!("{name}: {theirs} in cl-sys, {ours} here") }
    }
"#;

#[test]
fn each_difference_from_cl_sys_is_explained() {
    let tree = stdout(&succeed(
        Command::new(env!("CARGO"))
            .args([
                "metadata",
                "--offline",
                "--format-version=1",
                "--filter-platform=x86_64-unknown-linux-gnu",
            ])
            .current_dir(ROOT),
    ));
    let root = tree
        .split('"')
        .find(|text| text.contains("/cl-sys-") && text.ends_with("/src/lib.rs"))
        .unwrap();
    let exports = std::fs::read_to_string(root).unwrap();
    let lists = exports
        .split("pub use self::")
        .skip(1)
        .map(|rest| rest.split_once("::").unwrap().1.split(';').next().unwrap());
    let code = lists.flat_map(str::lines).map(|line| line.split("//").next().unwrap());
    let names: BTreeSet<&str> = code
        .flat_map(|line| line.split([',', '{', '}', ' ']))
        .filter(|name| !name.is_empty())
        .collect();
    assert!(names.len() > 600);

    let signatures = include_str!(concat!(env!("OUT_DIR"), "/signatures.txt"));
    let snapshot = include_str!("../../src/sys/snapshot.rs");
    let mut body = String::new();
    for name in names {
        let arity = signatures
            .lines()
            .find(|line| line.split(' ').next() == Some(name))
            .map(|line| line.split(' ').count() - 1);
        let view = match arity {
            Some(arity) => {
                format!("of(|| PATH as unsafe extern \"system\" fn({}) -> _)", "_, ".repeat(arity))
            }
            None if snapshot.contains(&format!("pub const {name}:")) => {
                "format!(\"{}: {}\", PATH, of(|| PATH))".into()
            }
            None if snapshot.contains(&format!("pub type {name} =")) => {
                "format!(\"{} bytes, aligned {}\", size_of::<PATH>(), align_of::<PATH>())".into()
            }
            None => {
                body += &format!("println!(\"{name}: only in cl-sys\");\n");
                continue;
            }
        };
        let [theirs, ours] =
            ["cl_sys", "ours"].map(|path| view.replace("PATH", &format!("{path}::{name}")));
        body += &format!("compare(\"{name}\", {theirs}, {ours});\n");
    }

    let versions = r#"cl-sys = { version = "0.4", features = ["opencl_version_2_0", "opencl_version_2_1", "opencl_version_2_2"] }"#;
    let project = Project::with("clcheck", WITHOUT_BINDGEN, versions);
    let found =
        stdout(&succeed(&mut project.cargo("run", &format!("{COMPARE} fn main() {{ {body} }}"))));
    let covers = |patterns: &str, line: &str| {
        patterns.split_whitespace().any(|pattern| line.contains(pattern))
    };
    let unexplained: Vec<&str> = found
        .lines()
        .filter(|line| !DIFFERENCES.iter().any(|(patterns, _)| covers(patterns, line)))
        .collect();
    assert!(unexplained.is_empty(), "{unexplained:#?}");
    for pattern in DIFFERENCES.iter().flat_map(|(patterns, _)| patterns.split_whitespace()) {
        assert!(found.contains(pattern), "{pattern} no longer differs");
    }
}
