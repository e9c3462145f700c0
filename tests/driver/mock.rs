//! Builds and steers the libraries that stand in for OpenCL's.

#![allow(dead_code)]

use crate::common::{child::Child, succeed, Scratch};
use std::ffi::c_long;
use std::path::PathBuf;
use std::process::Command;

/// With `linked` there is no name to override, so the mock is put in front of the real library.
pub const SELECTOR: &str = if cfg!(feature = "linked") { "LD_PRELOAD" } else { "CLCHECK_LIBRARY" };

pub struct Mock {
    pub path: PathBuf,
    _folder: Scratch,
}

impl Mock {
    pub fn compile(source: &str, options: &[&str]) -> Mock {
        let folder = Scratch::new();
        let path = folder.0.join("libmock.so");
        succeed(
            Command::new("cc")
                .args(["-shared", "-fPIC", "-o"])
                .arg(&path)
                .arg(folder.write("mock.c", source))
                .args(options)
                .arg("-ldl"),
        );
        Mock { path, _folder: folder }
    }

    pub fn faulty() -> Mock {
        Mock::compile(
            include_str!("../mock/faulty.c"),
            &["-Wl,--no-as-needed", "-l:libOpenCL.so.1"],
        )
    }

    pub fn under(&self, child: &Child, case: &str) -> Command {
        let mut command = child.command(case);
        command.env(SELECTOR, &self.path);
        command
    }
}

/// In the child: a function of the mock.
fn control<F: Copy>(name: &str) -> F {
    let library = Box::leak(Box::new(
        unsafe { libloading::Library::new(std::env::var(SELECTOR).unwrap()) }.unwrap(),
    ));
    *unsafe { library.get(name.as_bytes()) }.unwrap()
}

pub fn fail_query(n: c_long) {
    control::<extern "C" fn(c_long)>("mock_fail_query")(n)
}

pub fn queries() -> c_long {
    control::<extern "C" fn() -> c_long>("mock_queries")()
}

pub fn finish_with(status: i32) {
    control::<extern "C" fn(i32)>("mock_finish_with")(status)
}

pub fn refuse_launches(status: i32) {
    control::<extern "C" fn(i32)>("mock_refuse_launches")(status)
}

pub fn fail_links() {
    control::<extern "C" fn()>("mock_fail_links")()
}

/// The answer is `bytes`, filled up with `x` to the size that it claims.
pub fn claim(name: u32, bytes: &'static [u8], size: usize, growth: usize) {
    control::<extern "C" fn(u32, *const u8, usize, usize, usize)>("mock_answer")(
        name,
        bytes.as_ptr(),
        bytes.len(),
        size,
        growth,
    )
}

pub fn answer(name: u32, bytes: &[u8]) {
    claim(name, bytes.to_vec().leak(), bytes.len(), 0)
}
