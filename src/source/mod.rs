//! Kernel files.

mod decode;
mod include;
#[cfg(any(test, fuzzing))]
pub(crate) mod properties;

use crate::error::Error;
use crate::kernel_assert::HEADER;
use crate::macros::failure::own_call_error;
use crate::sys::*;
use crate::text::Printable;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

const SIZE_LIMIT: usize = 64 << 20;

/// OpenCL C source that knows its name, so that a compile error is reported at the right
/// `file:line:column` on every driver.
///
/// ```
/// use clcheck::{check, sys::*, Source};
/// use std::ptr::{null, null_mut};
/// # include!("../../tests/common/doc_setup.rs");
/// # fn main() -> Result<(), Box<dyn std::error::Error>> { let context = setup().context;
///
/// let source = Source::new("zero.cl", "kernel void zero(global int *a) { a[0] = 0; }")?;
/// unsafe {
///     let program = source.create_program(context)?;
///     check!(clBuildProgram(program, 0, null(), null(), None, null_mut()));
/// }
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    asserts: bool,
}

impl Source {
    /// Reads a file in UTF-8, UTF-16 with a byte-order mark, or Latin-1, with any line ends.
    ///
    /// It fails, naming the path and the cause, if the file cannot be read, holds a NUL, breaks
    /// the encoding that its mark declares, or has more than 64 MiB.
    ///
    /// ```
    /// let error = clcheck::Source::read("no/such.cl").unwrap_err();
    /// assert!(error.to_string().contains("no/such.cl"));
    /// ```
    pub fn read(path: impl AsRef<Path>) -> io::Result<Source> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        let bytes =
            read_up_to(path, SIZE_LIMIT + 1).map_err(|error| refuse(&name, error.kind(), error))?;
        Source::checked(&name, bytes.len(), || decode::decode(bytes))
    }

    /// Takes text that is already in memory. `name` is what reports and `__FILE__` call it.
    ///
    /// It fails if the text holds a NUL or has more than 64 MiB.
    ///
    /// ```
    /// # use clcheck::Source;
    /// assert!(Source::new("empty.cl", "kernel void k() {}").is_ok());
    /// assert!(Source::new("cut.cl", "kernel\0").is_err());
    /// ```
    pub fn new(name: &str, text: &str) -> io::Result<Source> {
        Source::checked(name, text.len(), || Ok(text.to_owned()))
    }

    /// Adds the macros of [`kernel_assert`](crate::kernel_assert), and keeps the line numbers.
    ///
    /// They take the place of the source's `#include "assert.cl"`. If it has none, or only
    /// within an `#if` that is not its include guard, they go before its first line.
    ///
    /// ```
    /// let text = "kernel void k(int n ASSERT_DECLARE_PARAMS) { assert(n > 0); }";
    /// let source = clcheck::Source::new("k.cl", text)?.with_asserts();
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[must_use]
    pub fn with_asserts(self) -> Source {
        Source { asserts: true, ..self }
    }

    /// Makes a program of the source. The caller builds it, and releases it.
    ///
    /// # Safety
    /// `context` is a live context, or null.
    ///
    /// ```
    /// # include!("../../tests/common/doc_setup.rs");
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> { let context = setup().context;
    /// let program = unsafe { clcheck::Source::new("k.cl", "kernel void k() {}")?.create_program(context) }?;
    /// assert!(!program.is_null());
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub unsafe fn create_program(&self, context: cl_context) -> Result<cl_program, Error> {
        let text = self.program_text() + "\0";
        let (mut strings, length, mut code) = (text.as_ptr().cast(), text.len() - 1, CL_SUCCESS);
        let program = clCreateProgramWithSource(context, 1, &mut strings, &length, &mut code);
        if code == CL_SUCCESS {
            return Ok(program);
        }
        let arguments =
            [context as usize, 1, &raw const strings as usize, &raw const length as usize, 0];
        Err(own_call_error("clCreateProgramWithSource", &arguments.map(|word| word as u64), code))
    }

    fn checked(
        name: &str,
        size: usize,
        text: impl FnOnce() -> Result<String, String>,
    ) -> io::Result<Source> {
        let text = match size {
            0..=SIZE_LIMIT => text().and_then(decode::normalise),
            _ => Err(format!("it has more than {} MiB", SIZE_LIMIT >> 20)),
        };
        let text = text.map_err(|cause| refuse(name, ErrorKind::InvalidData, cause))?;
        Ok(Source { name: name.to_owned(), text, asserts: false })
    }

    fn program_text(&self) -> String {
        let mut program = String::new();
        let includes = if self.asserts { include::find(&self.text) } else { Vec::new() };
        // At the include, the header sees a `#define NDEBUG` before it.
        let place = includes.iter().position(|include| !include.conditional);
        if self.asserts && place.is_none() {
            program += &(line_directive(1, "assert.cl") + HEADER);
        }
        program += &line_directive(1, &self.name);
        let mut copied = 0;
        for (index, include) in includes.iter().enumerate() {
            program += &self.text[copied..include.line_start];
            if place == Some(index) {
                program += &(line_directive(1, "assert.cl")
                    + HEADER
                    + &line_directive(include.line, &self.name));
            }
            program += &" ".repeat(include.directive.len());
            copied = include.directive.end;
        }
        program + &self.text[copied..]
    }
}

fn line_directive(line: usize, name: &str) -> String {
    // Intel's compiler takes no escapes here, so `\"` would end the name. `?` could start a trigraph.
    let name =
        Printable(name).to_string().replace('\\', "\\\\").replace('"', "\\042").replace('?', "\\?");
    format!("#line {line} \"{name}\"\n")
}

fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Windows would call this a denied access.
    if path.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a directory"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn refuse(name: &str, kind: ErrorKind, cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(kind, format!("cannot use `{}` as kernel source: {cause}", Printable(name)))
}
