//! Rules about the crate's own source.

use crate::c_oracle::{words, ROOT};
use std::path::{Path, PathBuf};

/// The code of a module and of those in it, without comments.
fn code(path: PathBuf) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| code(entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path.with_extension("rs")).unwrap_or_default();
    text.lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .map(|line| format!("{line}\n"))
        .collect()
}

/// In the order of lib.rs.
fn modules() -> Vec<(&'static str, String)> {
    let names = include_str!("../../src/lib.rs")
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    names.map(|name| (name, code(Path::new(ROOT).join("src").join(name)))).collect()
}

#[test]
fn each_module_uses_only_those_before_it() {
    let modules = modules();
    let designed = [
        "sys",
        "status",
        "query",
        "build_log",
        "explain",
        "assertion",
        "error",
        "handler",
        "macros",
        "extension",
        "kernel_assert",
        "source",
    ];
    assert!(modules
        .iter()
        .map(|module| module.0)
        .filter(|name| designed.contains(name))
        .eq(designed));
    for (index, (name, code)) in modules.iter().enumerate() {
        // What a macro expands to is the user's code, not the module's.
        for path in code.replace("$crate::", "").split("crate::").skip(1) {
            let heads = path
                .strip_prefix('{')
                .map_or(words(path).next().unwrap(), |group| group.split('}').next().unwrap());
            for used in words(heads) {
                assert!(
                    modules[..=index].iter().any(|module| module.0 == used),
                    "{name} uses {used}"
                );
            }
        }
    }
}

#[test]
fn the_handwritten_layer_calls_only_opencl_1_2() {
    let snapshot = include_str!("../../src/sys/snapshot.rs").lines();
    let later: Vec<&str> = snapshot
        .filter_map(|line| line.strip_prefix("loaded pub fn ")?.split('(').next())
        .collect();
    assert!(later.contains(&"clSVMAlloc"));
    for (name, code) in &modules()[1..] {
        assert_eq!(
            later.iter().find(|function| code.contains(&format!("{function}("))),
            None,
            "in {name}"
        );
    }
}
