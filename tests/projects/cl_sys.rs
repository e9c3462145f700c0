//! cl-sys is a second oracle: each item that it exports is compared with ours.

use crate::common::{stdout, succeed};
use crate::{Project, ROOT, WITHOUT_BINDGEN};
use std::collections::BTreeSet;
use std::process::Command;

/// Patterns over the names that differ, and why they do.
const DIFFERENCES: &[(&str, &str)] = &[];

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
        if theirs != ours { println!("{name}: {theirs} in cl-sys, {ours} here") }
    }
"#;

#[test]
fn each_difference_from_cl_sys_is_explained() {
    let tree = stdout(&succeed(Command::new(env!("CARGO")).args(["metadata", "--offline", "--format-version=1", "--filter-platform=x86_64-unknown-linux-gnu"]).current_dir(ROOT)));
    let root = tree.split('"').find(|text| text.contains("/cl-sys-") && text.ends_with("/src/lib.rs")).unwrap();
    let exports = std::fs::read_to_string(root).unwrap();
    let lists = exports.split("pub use self::").skip(1).map(|rest| rest.split_once("::").unwrap().1.split(';').next().unwrap());
    let code = lists.flat_map(str::lines).map(|line| line.split("//").next().unwrap());
    let names: BTreeSet<&str> = code.flat_map(|line| line.split([',', '{', '}', ' '])).filter(|name| !name.is_empty()).collect();
    assert!(names.len() > 600);

    let signatures = include_str!(concat!(env!("OUT_DIR"), "/signatures.txt"));
    let snapshot = include_str!("../../src/sys/snapshot.rs");
    let mut body = String::new();
    for name in names {
        let arity = signatures.lines().find(|line| line.split(' ').next() == Some(name)).map(|line| line.split(' ').count() - 1);
        let view = match arity {
            Some(arity) => format!("of(|| PATH as unsafe extern \"system\" fn({}) -> _)", "_, ".repeat(arity)),
            None if snapshot.contains(&format!("pub const {name}:")) => "format!(\"{}: {}\", PATH, of(|| PATH))".into(),
            None if snapshot.contains(&format!("pub type {name} =")) => "format!(\"{} bytes, aligned {}\", size_of::<PATH>(), align_of::<PATH>())".into(),
            None => {
                body += &format!("println!(\"{name}: only in cl-sys\");\n");
                continue;
            }
        };
        let [theirs, ours] = ["cl_sys", "ours"].map(|path| view.replace("PATH", &format!("{path}::{name}")));
        body += &format!("compare(\"{name}\", {theirs}, {ours});\n");
    }

    let versions = r#"cl-sys = { version = "0.4", features = ["opencl_version_2_0", "opencl_version_2_1", "opencl_version_2_2"] }"#;
    let project = Project::with("clcheck", WITHOUT_BINDGEN, versions);
    let found = stdout(&succeed(&mut project.cargo("run", &format!("{COMPARE} fn main() {{ {body} }}"))));
    let covers = |patterns: &str, line: &str| patterns.split_whitespace().any(|pattern| line.contains(pattern));
    let unexplained: Vec<&str> = found.lines().filter(|line| !DIFFERENCES.iter().any(|(patterns, _)| covers(patterns, line))).collect();
    assert!(unexplained.is_empty(), "{unexplained:#?}");
    for pattern in DIFFERENCES.iter().flat_map(|(patterns, _)| patterns.split_whitespace()) {
        assert!(found.contains(pattern), "{pattern} no longer differs");
    }
}
