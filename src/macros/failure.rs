//! The cold path: from a failing status to an `Error`, with its cause and its build logs.

use super::private::{Message, Site, Word};
use crate::call::{self, Call};
use crate::error::{Error, Kind, Report};
use crate::explain::{self, Explanation};
use crate::query::Live;
use crate::status::{Code, StatusCode};
use crate::sys::{self, *};
use crate::{build_log, text};
use std::any::{type_name, type_name_of_val};
use std::panic::Location;

const ARGUMENTS_UNSEEN: &str = "the check did not see this call's arguments, so it has no cause or build log; \
    a macro of yours has to pass the call on as `$($call:tt)*`, and a `const` block needs parentheses";

/// What a macro knows of a failure, with the types erased so that the rest is compiled once.
pub(super) struct Failure<'a> {
    site: &'a Site,
    location: &'static Location<'static>,
    code: Code,
    callee: &'static str,
    /// The call's value. It is read only if the callee is `clLinkProgram`.
    value: *mut cl_program,
    arguments: &'a [Word],
    message: Message<'a>,
}

impl<'a> Failure<'a> {
    #[track_caller]
    pub fn new<F, S: StatusCode, T>(
        site: &'a Site,
        status: S,
        value: &'a mut T,
        arguments: &'a [Word],
        message: Message<'a>,
    ) -> Self {
        let (location, value) = (Location::caller(), std::ptr::from_mut(value).cast());
        Failure {
            site,
            location,
            code: Code::of(status),
            callee: type_name::<F>(),
            value,
            arguments,
            message,
        }
    }

    #[cold]
    #[inline(never)]
    pub fn into_error(self) -> Error {
        // SAFETY: the macro passed the callee and the arguments of the call that it just made,
        // and keeps that call's temporaries alive.
        let call = unsafe { opencl_call(self.callee, self.arguments, self.code.number) };
        let mut error = Error::new(Kind::Status(self.code));
        let report = error.report_mut();
        report.location = self.location;
        report.expression = Some(self.site.expression);
        report.function =
            call.as_ref().map(|call| call.function).or_else(|| called_name(self.site.expression));

        match &call {
            Some(call) if self.site.waited => report.explanation = Some(failed_while_running(call)),
            _ if self.code.is_opencl() && explain_unavailable(report, self.code.number) => {}
            Some(call) if call.function == "clLinkProgram" => {
                // SAFETY: this function's value is a program or null, and nobody else has it.
                let program = unsafe { self.value.replace(std::ptr::null_mut()) };
                // SAFETY: as above. A failed link may still make a program, for the sake of its log.
                unsafe {
                    attach_logs(report, program, call.build_options().as_deref());
                    if !program.is_null() {
                        clReleaseProgram(program);
                    }
                }
                diagnose(report, call);
            }
            Some(call) => diagnose(report, call),
            None if self.callee == type_name::<()>()
                && report.function.and_then(call::signature).is_some() =>
            {
                report.note = Some(ARGUMENTS_UNSEEN.into());
            }
            None => {}
        }
        // Last, because it runs the user's code.
        report.message = self.message.map(|message| text::format(*message));
        error
    }
}

/// The error for a call that this crate made on the user's behalf.
///
/// # Safety
/// As for [`Call::new`]. With no `arguments`, there is no requirement and no explanation.
#[track_caller]
pub(crate) unsafe fn own_call_error(
    function: &'static str,
    arguments: &[u64],
    code: cl_int,
) -> Error {
    let mut error = Error::new(Kind::Status(Code::of(code)));
    let report = error.report_mut();
    report.function = Some(function);
    if let (false, Some(call)) =
        (explain_unavailable(report, code), Call::new(function, arguments, code))
    {
        diagnose(report, &call);
    }
    error
}

/// For a build whose call is not at hand: its program is all that is known.
///
/// # Safety
/// `program` is a live program, or null.
pub(super) unsafe fn diagnose_build(report: &mut Report, program: cl_program, code: cl_int) {
    report.note = None;
    let arguments = [program as usize as u64, 0, 0, 0, 0, 0];
    if let (None, Some(call)) = (&report.explanation, Call::new("clBuildProgram", &arguments, code))
    {
        diagnose(report, &call);
    }
}

/// `None` unless `callee` is the type of a function of `sys`, or of cl-sys with that feature.
///
/// # Safety
/// A value of that type was just called with `arguments`, as [`Call::new`] requires.
pub(super) unsafe fn opencl_call<'a>(
    callee: &str,
    arguments: &'a [Word],
    code: cl_int,
) -> Option<Call<'a>> {
    let crate_of = |name| str::split_once(name, "::").map(|(first, _)| first);
    let origin = crate_of(callee);
    let is_opencl = origin == crate_of(type_name_of_val(&sys::clFinish));
    #[cfg(feature = "cl-sys")]
    let is_opencl = is_opencl || origin == crate_of(type_name::<cl_sys::cl_image_format>());
    if !is_opencl {
        return None;
    }
    // OpenCL's functions take integers and pointers, so every byte is initialised.
    let arguments = std::slice::from_raw_parts(arguments.as_ptr().cast(), arguments.len());
    Call::new(callee.rsplit("::").next()?, arguments, code)
}

/// # Safety
/// `program` is a live program, or null.
unsafe fn attach_logs(report: &mut Report, program: cl_program, options: Option<&str>) {
    let rejected = matches!(report.kind, Kind::Status(Code { number: CL_INVALID_PROGRAM, .. }));
    let note = match Live::new(program)
        .filter(|_| !rejected)
        .map(|program| build_log::fetch(program, options))
    {
        Some(Ok(logs)) if !logs.is_empty() => return report.build_logs = logs,
        Some(Ok(_)) => "the driver lists no device for the program".into(),
        Some(Err(status)) => format!("listing the program's devices failed with {status}"),
        None if report.function == Some("clLinkProgram") => {
            "the driver returned no program to ask".into()
        }
        None if program.is_null() => "the program is null".into(),
        None => "the driver does not accept the program".into(),
    };
    report.note = Some(format!("there is no build log: {note}"));
}

fn diagnose(report: &mut Report, call: &Call<'_>) {
    if let (true, Some(program)) = (call.is_build(), call.number("program")) {
        // SAFETY: the caller passed it to a build function as its program.
        unsafe {
            attach_logs(report, program as usize as cl_program, call.build_options().as_deref())
        };
    }
    // After a failed build, Oclgrind blames the kernel's name.
    if matches!(call.code, CL_INVALID_PROGRAM_EXECUTABLE | CL_INVALID_KERNEL_NAME) {
        let logs = call.program().and_then(|program| build_log::fetch(program, None).ok());
        report.build_logs = logs.unwrap_or_default();
        report.build_logs.retain(|log| log.status() == CL_BUILD_ERROR);
    }
    #[cfg(feature = "explain")]
    {
        report.explanation = explain::explain(call, &report.build_logs);
    }
}

/// Whether the call never reached a driver.
fn explain_unavailable(report: &mut Report, code: cl_int) -> bool {
    let missing = loader::take_last_missing().filter(|_| code == CL_INVALID_OPERATION);
    report.explanation = explain::unavailable(code, missing.filter(|_| missing == report.function));
    if report.explanation.is_none() && report.function.and_then(call::signature).is_none() {
        report.note = missing.map(explain::vain_call_note);
    }
    report.explanation.is_some()
}

fn failed_while_running(call: &Call<'_>) -> Explanation {
    let kernel: Option<Live<cl_kernel>> = call.handle("kernel");
    let (command, help) = match kernel {
        Some(kernel) => (
            format!("the launch of {}", kernel.title()),
            "look for an access out of bounds in the kernel",
        ),
        None => (
            "the command".into(),
            "check that the device has room for the command's memory objects",
        ),
    };
    Explanation::new(
        format!("{command} was accepted, and the wait for it that CLCHECK_SYNC added failed"),
        format!(
            "{help}; only an unchecked command on this queue, or one on another \
            queue, could also be at fault"
        ),
    )
}

/// `finish` for `a::finish(x)`. `None` if the expression is anything but a call through a path.
pub(super) fn called_name(expression: &str) -> Option<&str> {
    let inner = expression
        .strip_prefix("unsafe")
        .map(str::trim_start)
        .and_then(|block| block.strip_prefix('{'));
    let call = inner.and_then(|inner| inner.strip_suffix('}')).unwrap_or(expression).trim();
    let (path, arguments) = call.split_once('(')?;
    let path = path
        .split_once("::<")
        .filter(|(_, types)| types.ends_with('>'))
        .map_or(path, |(path, _)| path);
    let is_path = path.chars().all(|c| c.is_alphanumeric() || c == '_' || c == ':');
    let name = path.rsplit(':').next().filter(|name| is_path && !name.is_empty())?;

    let (mut depth, mut in_string, mut chars) = (1, false, arguments.chars());
    while depth > 0 {
        match chars.next()? {
            '\\' => drop(chars.next()),
            '"' => in_string = !in_string,
            '(' if !in_string => depth += 1,
            ')' if !in_string => depth -= 1,
            _ => {}
        }
    }
    chars.as_str().is_empty().then_some(name)
}
