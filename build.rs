//! Writes the bindings, and the tables derived from them, to `OUT_DIR`.

#[cfg(feature = "bindgen")]
#[path = "build/constants.rs"]
mod constants;
#[cfg(feature = "bindgen")]
#[path = "build/convert.rs"]
mod convert;
#[path = "build/emit.rs"]
mod emit;
#[cfg(feature = "bindgen")]
#[path = "build/generate.rs"]
mod generate;
#[cfg(feature = "bindgen")]
#[path = "build/headers.rs"]
mod headers;
#[cfg(feature = "bindgen")]
#[path = "build/items.rs"]
mod items;

use std::{env, error::Error, fs, path::PathBuf, process::ExitCode};

const SNAPSHOT: &str = include_str!("src/sys/snapshot.rs");

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);

    #[cfg(not(feature = "bindgen"))]
    let bindings = SNAPSHOT;
    #[cfg(feature = "bindgen")]
    let bindings = &{
        let local = generate::from_local_headers()?;
        // scripts/snapshot copies this file.
        fs::write(out.join("generated.rs"), items::render(&local))?;
        items::render(&items::merge(items::parse(SNAPSHOT), local))
    };

    fs::write(out.join("bindings.rs"), bindings)?;
    fs::write(out.join("signatures.txt"), emit::signatures(bindings))?;
    fs::write(out.join("dispatch.rs"), emit::dispatch_macro(bindings))?;
    Ok(())
}
