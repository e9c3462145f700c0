//! Finds the OpenCL headers.

use std::{env, ffi::OsString, path::PathBuf};

/// The bindings are the same on every target, so the host's headers serve a cross build too.
const USUAL_FOLDERS: [&str; 4] = [
    "/usr/local/include",
    "/usr/include",
    "/opt/homebrew/opt/opencl-headers/include",
    "/usr/local/opt/opencl-headers/include",
];

/// The variables in which C compilers take lists of include folders.
pub const SEARCH_PATHS: [&str; 2] = ["CPATH", "C_INCLUDE_PATH"];

/// A folder that holds `CL/cl.h`.
pub struct Headers {
    pub folder: PathBuf,
    /// The user named the folder, so a fault in it is an error and not a reason to fall back.
    pub explicit: bool,
}

pub fn find() -> Result<Option<Headers>, String> {
    if let Some(folder) = variable("OPENCL_INCLUDE_DIR") {
        let folder = PathBuf::from(folder);
        if !folder.join("CL/cl.h").is_file() {
            let relative = match folder.is_relative() {
                true => ", as an absolute path",
                false => "",
            };
            return Err(format!(
                "OPENCL_INCLUDE_DIR is {folder:?}, which holds no CL/cl.h. \
                 Set it to the folder that contains `CL`{relative}, or unset it."
            ));
        }
        return Ok(Some(Headers { folder, explicit: true }));
    }

    let mut folders = Vec::new();
    for list in SEARCH_PATHS.into_iter().filter_map(variable) {
        folders.extend(env::split_paths(&list));
    }
    folders.extend(USUAL_FOLDERS.map(PathBuf::from));
    folders.extend(variable("CUDA_PATH").map(|root| PathBuf::from(root).join("include")));
    let found = folders.into_iter().find(|folder| folder.join("CL/cl.h").is_file());
    Ok(found.map(|folder| Headers { folder, explicit: false }))
}

fn variable(name: &str) -> Option<OsString> {
    println!("cargo:rerun-if-env-changed={name}");
    env::var_os(name).filter(|value| !value.is_empty())
}
