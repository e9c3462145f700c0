//! Fetches the compiler's output for a program.

mod locate;
mod print;
#[cfg(any(test, fuzzing))]
pub(crate) mod properties;

pub(crate) use print::{write_logs, Extent};

use crate::query::{Live, Refusal};
use crate::status::Status;
use crate::sys::*;
use crate::{stderr, text};
use std::{fmt, sync::Arc};

/// The most that is fetched of one log, and of all the logs of one program.
const LOG_LIMIT: usize = 64 << 20;
const TOTAL_LIMIT: usize = 256 << 20;
/// Room for the largest `Source`, which can double in size when it is decoded.
const SOURCE_LIMIT: usize = 160 << 20;
const OPTIONS_LIMIT: usize = 1 << 20;

/// What one device's compiler said about a program.
///
/// ```
/// # use clcheck::{sys::*, *};
/// # include!("../../tests/common/doc_setup.rs");
/// # fn main() { unsafe {
/// # let log = &broken_build().build_logs().to_vec()[0];
/// println!("{} built with {:?}:\n{}", log.device_name(), log.options(), log.text());
/// # } }
/// ```
#[derive(Clone)]
pub struct BuildLog {
    device_name: String,
    status: cl_build_status,
    options: Arc<str>,
    text: Result<String, Refusal>,
    /// The program's source, in which the log's locations are looked up when it is printed.
    source: Arc<String>,
}

impl BuildLog {
    /// The device's name.
    ///
    /// ```
    /// # include!("../../tests/common/doc_setup.rs");
    /// # fn main() { let error = broken_build();
    /// assert!(!error.build_logs()[0].device_name().is_empty());
    /// # }
    /// ```
    pub fn device_name(&self) -> &str {
        &self.device_name
    }

    /// How the build ended on this device. [`CL_BUILD_NONE`] also if the driver would not say.
    ///
    /// ```
    /// # include!("../../tests/common/doc_setup.rs");
    /// # fn main() { let error = broken_build();
    /// assert_eq!(error.build_logs()[0].status(), clcheck::sys::CL_BUILD_ERROR);
    /// # }
    /// ```
    pub fn status(&self) -> cl_build_status {
        self.status
    }

    /// The options of the build.
    ///
    /// ```
    /// # include!("../../tests/common/doc_setup.rs");
    /// # fn main() { let error = broken_build();
    /// assert_eq!(error.build_logs()[0].options(), "-Werror");
    /// # }
    /// ```
    pub fn options(&self) -> &str {
        &self.options
    }

    /// The whole log as the driver wrote it, with U+FFFD for bytes that are not UTF-8.
    /// It is empty if it could not be fetched; the printed report then says why.
    ///
    /// ```
    /// # include!("../../tests/common/doc_setup.rs");
    /// # fn main() { let error = broken_build();
    /// assert!(error.build_logs()[0].text().contains("undeclared"));
    /// # }
    /// ```
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }
}

impl fmt::Debug for BuildLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BuildLog")
            .field("device_name", &self.device_name)
            .field("status", &self.status)
            .field("options", &self.options)
            .field("text", &self.text())
            .finish()
    }
}

/// The build log of each of the program's devices, whether or not the build failed.
///
/// # Safety
/// `program` is a live program, or null.
///
/// ```
/// # include!("../../tests/common/doc_setup.rs");
/// # fn main() -> Result<(), clcheck::Status> { let program = setup().program;
/// for log in unsafe { clcheck::build_logs(program) }? {
///     println!("{}: {}", log.device_name(), log.text());
/// }
/// # Ok(()) }
/// ```
pub unsafe fn build_logs(program: cl_program) -> Result<Vec<BuildLog>, Status> {
    fetch(Live::new(program).ok_or(Status(CL_INVALID_PROGRAM))?, None)
}

/// Prints the program's whole build logs to stderr, or why they cannot be had.
///
/// # Safety
/// `program` is a live program, or null.
///
/// ```
/// # include!("../../tests/common/doc_setup.rs");
/// # fn main() { let program = setup().program;
/// unsafe { clcheck::dump_build_logs(program) };
/// # }
/// ```
pub unsafe fn dump_build_logs(program: cl_program) {
    let mut dump = String::new();
    match build_logs(program) {
        Ok(logs) => drop(write_logs(&mut dump, &logs, Extent::Whole)),
        Err(status) => {
            dump = format!("\nno build log: listing the program's devices failed with {status}")
        }
    }
    stderr::print(&format!("{}\n", dump.trim_start()));
}

/// `options` are those of the failed call: a driver may forget options that it refused.
pub(crate) fn fetch(
    program: Live<cl_program>,
    options: Option<&str>,
) -> Result<Vec<BuildLog>, Status> {
    let devices = program.devices()?;
    let source = program.text_within(CL_PROGRAM_SOURCE, SOURCE_LIMIT).unwrap_or_default();
    let source = Arc::new(text::unify_line_ends(source));
    let given = options.map(Arc::<str>::from);
    let mut budget = TOTAL_LIMIT;
    let logs = devices.into_iter().map(|device| {
        let build = program.build_on(device);
        let mut within_budget = |name, limit: usize| {
            let text = build.text_within(name, limit.min(budget))?;
            budget = budget.saturating_sub(text.capacity());
            Ok(text)
        };
        let options = given.clone().unwrap_or_else(|| {
            within_budget(CL_PROGRAM_BUILD_OPTIONS, OPTIONS_LIMIT).unwrap_or_default().into()
        });
        BuildLog {
            device_name: device.name(),
            status: build.value(CL_PROGRAM_BUILD_STATUS).unwrap_or(CL_BUILD_NONE),
            options,
            text: within_budget(CL_PROGRAM_BUILD_LOG, LOG_LIMIT),
            source: source.clone(),
        }
    });
    Ok(logs.collect())
}
