//! Tests that build a project of their own, with this crate as a dependency.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod cl_sys;
mod compile_errors;
mod headers;
mod usage;

use common::Scratch;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const WITHOUT_BINDGEN: &str = "default-features = false, features = [\"explain\"]";

struct Project {
    folder: Scratch,
    /// All projects share one build folder, so that their dependencies are built once.
    _turn: MutexGuard<'static, ()>,
}

impl Project {
    /// `name` is what the project calls the crate; `rest` continues its manifest.
    fn with(name: &str, options: &str, rest: &str) -> Project {
        static TURN: Mutex<()> = Mutex::new(());
        let folder = Scratch::new();
        let manifest = format!(
            "[package]\nname = \"user\"\nedition = \"2024\"\n\n[dependencies]\n\
             {name} = {{ package = \"clcheck\", path = {ROOT:?}, {options} }}\n{rest}"
        );
        folder.write("Cargo.toml", manifest);
        folder.write("Cargo.lock", include_str!("../../Cargo.lock"));
        Project { folder, _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    fn new(options: &str) -> Project {
        Project::with("clcheck", options, "")
    }

    fn cargo(&self, action: &str, main: &str) -> Command {
        self.folder.write("src/main.rs", main);
        let mut command = Command::new(env!("CARGO"));
        command.args([action, "--offline", "--color=never"]).current_dir(&self.folder.0);
        command.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/projects"));
        command
    }
}
