//! Runs bindgen over wrapper.h.

use crate::{constants, convert, headers, items::Item};
use bindgen::callbacks::{ParseCallbacks, Token};
use std::{cell::RefCell, collections::HashSet, panic, path::Path, rc::Rc};

/// Names in the provisional extensions that older headers declare without a guard.
const PROVISIONAL: [&str; 13] = [
    "command_buffer",
    "commandbuffer",
    "clcommand",
    "_mutable_",
    "mutablecommand",
    "sync_point",
    "ndrange_kernel_command_properties",
    "incompatible_command_queue",
    "handle_d3d1",
    "semaphore_handle_opaque_win32",
    "external_semaphore_win32",
    "external_semaphore_dx_fence",
    "external_memory_dx",
];

/// The items of the local headers; none, after a warning, where they cannot be read.
pub fn from_local_headers() -> Result<Vec<Item>, String> {
    println!("cargo:rerun-if-changed=wrapper.h");
    println!("cargo:rerun-if-env-changed=LIBCLANG_PATH");
    let Some(headers) = headers::find()? else {
        return Ok(fall_back(
            "no OpenCL headers were found (OPENCL_INCLUDE_DIR names their folder)",
        ));
    };

    // libclang would search these before the folder that was chosen.
    for name in headers::SEARCH_PATHS {
        std::env::remove_var(name);
    }
    // bindgen reports a missing libclang by panicking.
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(|| generate(&headers.folder));
    drop(panic::take_hook());

    let unreadable = |error| format!("the headers in {:?} do not compile: {error}", headers.folder);
    match outcome {
        Ok(Ok(items)) => Ok(items),
        Ok(Err(error)) if headers.explicit => {
            Err(format!("OPENCL_INCLUDE_DIR: {}", unreadable(error)))
        }
        Ok(Err(error)) => Ok(fall_back(&unreadable(error))),
        Err(payload) => {
            let message = payload.downcast_ref::<String>().map_or("no message", |text| text);
            Ok(fall_back(&format!("bindgen could not run ({message})")))
        }
    }
}

fn fall_back(reason: &str) -> Vec<Item> {
    let reason = reason.replace(['\r', '\n'], " ");
    println!(
        "cargo:warning=using the bindings' snapshot, because {reason}. \
         To do so without this warning, turn off clcheck's `bindgen` feature."
    );
    Vec::new()
}

fn generate(folder: &Path) -> Result<Vec<Item>, bindgen::BindgenError> {
    let macros = Macros::default();
    let bindings = bindgen::builder()
        .header("wrapper.h")
        // One fixed target: its output holds no link names and serves every target.
        .clang_args(["--target=x86_64-unknown-linux-gnu", "-w"])
        // No sysroot and no intrinsics, whose headers must match libclang's version.
        .clang_args(["-ffreestanding", "-nostdlibinc", "-U__SSE__", "-U__SSE2__", "-U__MMX__"])
        .clang_args(["-idirafter", &folder.to_string_lossy()])
        .allowlist_type("_?cl.*|CLegl.*")
        .allowlist_function("cl[A-Z].*")
        .allowlist_var("CL_.*")
        .use_core()
        .generate_comments(false)
        .disable_header_comment()
        .layout_tests(false)
        .formatter(bindgen::Formatter::None)
        .parse_callbacks(Box::new(bindgen::CargoCallbacks::new()))
        .parse_callbacks(Box::new(macros.clone()))
        .generate()?;

    let seen = macros.0.borrow();
    let mut items = convert::to_items(&bindings.to_string(), &seen.shifted);
    if !seen.keep_provisional {
        items.retain(|item| {
            let name = item.name.to_lowercase();
            !PROVISIONAL.iter().any(|part| name.contains(part))
        });
    }
    Ok(items)
}

#[derive(Clone, Debug, Default)]
struct Macros(Rc<RefCell<Seen>>);

#[derive(Debug, Default)]
struct Seen {
    /// Macros written as a shift, which marks a flag.
    shifted: HashSet<String>,
    keep_provisional: bool,
}

impl ParseCallbacks for Macros {
    fn modify_macro(&self, name: &str, tokens: &mut Vec<Token>) {
        let mut seen = self.0.borrow_mut();
        seen.keep_provisional |= name == "CLCHECK_KEEP_PROVISIONAL";
        if tokens.iter().any(|token| &*token.raw == b"<<") {
            seen.shifted.insert(name.to_owned());
        }
        constants::make_evaluable(tokens);
    }
}
