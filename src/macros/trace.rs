//! `CLCHECK_TRACE` and `CLCHECK_SYNC`.

use super::failure::{called_name, opencl_call};
use super::private::{Site, Word};
use crate::query::Live;
use crate::status::{Code, StatusCode};
use crate::stderr;
use crate::sys::*;
use crate::text::Printable;
use std::any::type_name;
use std::panic::Location;
use std::sync::LazyLock;
use std::time::Instant;

static TRACE: LazyLock<bool> = LazyLock::new(|| is_on("CLCHECK_TRACE"));
static SYNC: LazyLock<bool> = LazyLock::new(|| is_on("CLCHECK_SYNC"));

fn is_on(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty() && value != "0")
}

/// When the call began, if calls are traced.
#[inline]
pub fn start() -> Option<Instant> {
    TRACE.then(Instant::now)
}

/// Waits for an enqueued command and prints the call, as the environment asks.
/// If the wait fails, its status replaces the call's.
#[inline]
#[track_caller]
pub fn observe<F, S: StatusCode, const N: usize>(
    start: Option<Instant>,
    _: &F,
    expression: &'static str,
    status: &mut S,
    arguments: [Word; N],
) -> Site {
    let mut waited = false;
    if *SYNC && status.is_success() {
        // SAFETY: the macro passed the callee and the arguments of the call that it just made.
        if let Some(code) = unsafe { failed_wait(type_name::<F>(), &arguments) } {
            // SAFETY: the callee is an OpenCL function, so its status is a `cl_int`.
            unsafe { std::ptr::from_mut(status).cast::<cl_int>().write(code) };
            waited = true;
        }
    }
    if let Some(start) = start {
        print(start, expression, Code::of(*status));
    }
    Site { expression, waited }
}

/// # Safety
/// As for [`opencl_call`].
unsafe fn failed_wait(callee: &str, arguments: &[Word]) -> Option<cl_int> {
    let call = opencl_call(callee, arguments, CL_SUCCESS)
        .filter(|call| call.function.starts_with("clEnqueue"))?;
    let queue: Live<cl_command_queue> = call.handle("command_queue")?;
    Some(clFinish(queue.raw())).filter(|&code| code != CL_SUCCESS)
}

#[track_caller]
fn print(start: Instant, expression: &str, code: Code) {
    let duration = start.elapsed();
    let (place, call) =
        (Location::caller().to_string(), called_name(expression).unwrap_or(expression));
    stderr::print(&format!(
        "trace: {}: {} -> {code} in {duration:.1?}\n",
        Printable(&place),
        Printable(call)
    ));
}
