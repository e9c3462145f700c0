//! Calls that never reached a driver. These causes need no feature: the loader knows them.

use super::Explanation;
use crate::sys::loader::{self, NoLibrary};
use crate::sys::*;

pub(super) const INSTALL_A_DRIVER: &str = if cfg!(windows) {
    "install your GPU maker's driver, or Intel's OpenCL runtime for CPUs"
} else if cfg!(target_os = "android") {
    "list libOpenCL.so in a `uses-native-library` entry of the app's manifest"
} else if cfg!(target_vendor = "apple") {
    "install an OpenCL implementation such as PoCL, and set CLCHECK_LIBRARY to its loader"
} else {
    "install an OpenCL loader and a driver: your GPU maker's, or PoCL for the CPU \
     (Debian, Ubuntu: `apt install ocl-icd-libopencl1 pocl-opencl-icd`)"
};

/// `missing` is the function that failed, if the library lacks it.
pub(crate) fn unavailable(code: cl_int, missing: Option<&str>) -> Option<Explanation> {
    match (loader::outcome()?, code) {
        (Err(failure), CL_PLATFORM_NOT_FOUND_KHR) => Some(no_library(failure)),
        (Ok(library), CL_INVALID_OPERATION) => {
            let function = missing?;
            let is_extension =
                function.chars().rev().take_while(char::is_ascii_uppercase).count() >= 3;
            let help = match is_extension {
                true => format!(
                    "get it from a platform that has the extension: \
                    `extension_fn!(platform, {function})`"
                ),
                false => {
                    "use a newer OpenCL library, or a function of an older OpenCL version".into()
                }
            };
            Some(Explanation::new(format!("{} has no function `{function}`", library.name), help))
        }
        _ => None,
    }
}

/// For a status that was checked apart from its call, so that the two may be unrelated.
pub(crate) fn vain_call_note(missing: &str) -> String {
    format!(
        "this thread has called `{missing}`, which the OpenCL library \
        lacks; such a call fails with this code"
    )
}

fn no_library(failure: &NoLibrary) -> Explanation {
    let tried: Vec<String> =
        failure.tried.iter().map(|(name, reason)| format!("`{name}` ({reason})")).collect();
    let tried = tried.join(", ");
    match failure.overridden {
        true => Explanation::new(
            format!("the OpenCL library that CLCHECK_LIBRARY names could not be opened: {tried}"),
            format!(
                "correct CLCHECK_LIBRARY, or unset it to use the system's library; \
                if there is none, {INSTALL_A_DRIVER}"
            ),
        ),
        false => Explanation::new(
            format!("no OpenCL library could be opened; tried {tried}"),
            INSTALL_A_DRIVER,
        ),
    }
}
