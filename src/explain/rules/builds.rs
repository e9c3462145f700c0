//! Build options, and types that the device lacks. The log says the rest.

use super::{found, Evidence, Explanation, Rule};
use crate::sys::*;
use std::path::Path;

const BUILDS: &str = "clBuildProgram clCompileProgram clLinkProgram";
const BAD_OPTIONS: [cl_int; 3] =
    [CL_INVALID_BUILD_OPTIONS, CL_INVALID_COMPILER_OPTIONS, CL_INVALID_LINKER_OPTIONS];
/// Some drivers report a bad option as a failed build.
const ANY_FAILURE: &[cl_int] = &[
    CL_INVALID_BUILD_OPTIONS,
    CL_INVALID_COMPILER_OPTIONS,
    CL_INVALID_LINKER_OPTIONS,
    CL_BUILD_PROGRAM_FAILURE,
    CL_COMPILE_PROGRAM_FAILURE,
    CL_LINK_PROGRAM_FAILURE,
];

pub(super) const RULES: &[Rule] = &[
    Rule(BUILDS, ANY_FAILURE, space_in_include_path),
    Rule(BUILDS, ANY_FAILURE, option_named_by_log),
    Rule(BUILDS, &BAD_OPTIONS, only_unknown_option),
    Rule(BUILDS, &[CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE], missing_precision),
    Rule("clLinkProgram", &[CL_INVALID_OPERATION, CL_LINK_PROGRAM_FAILURE], input_not_compiled),
];

const STANDARD: &str = "-w -Werror -g -cl-single-precision-constant -cl-denorms-are-zero \
    -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable -cl-strict-aliasing -cl-mad-enable \
    -cl-uniform-work-group-size -cl-no-subgroup-ifp -cl-no-signed-zeros -cl-finite-math-only \
    -cl-unsafe-math-optimizations -cl-fast-relaxed-math -cl-kernel-arg-info -create-library \
    -enable-link-options -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 -cl-std=CL3.0 -cl-std=CL3.1";

/// The options, split at spaces outside double quotes.
fn options(call: &Evidence<'_>) -> Option<Vec<String>> {
    let options = call.build_options().or_else(|| Some(call.logs.first()?.options().to_owned()))?;
    let mut quoted = false;
    let words = options.split(|c: char| {
        quoted ^= c == '"';
        c.is_whitespace() && !quoted
    });
    Some(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
}

/// The options without `-D` and `-I` and their values.
fn switches(call: &Evidence<'_>) -> Option<Vec<String>> {
    let mut is_value = false;
    let mut words = options(call)?;
    words.retain(|word| {
        let was_value = std::mem::replace(&mut is_value, word == "-D" || word == "-I");
        !was_value && !word.starts_with("-D") && !word.starts_with("-I")
    });
    Some(words)
}

/// A log's complaint about the command line, as opposed to the source, that names `word`.
fn log_refuses(call: &Evidence<'_>, word: &str) -> bool {
    const COMPLAINTS: [&str; 7] = [
        "invalid build option",
        "unknown argument",
        "unknown option",
        "unrecognized build option",
        "don't understand command line",
        "invalid value",
        "error reading",
    ];
    let lines = call.logs.iter().flat_map(|log| log.text().lines().take(20));
    lines.filter(|line| line.len() < 4096).any(|line| {
        let mut words = line.split(|c: char| c.is_whitespace() || "'\"".contains(c));
        words.any(|named| named == word)
            && COMPLAINTS.iter().any(|complaint| line.to_lowercase().contains(complaint))
    })
}

fn space_in_include_path(call: &Evidence<'_>) -> Option<Explanation> {
    let words = options(call)?;
    words.iter().enumerate().find_map(|(index, word)| {
        let attached = Some(word.strip_prefix("-I")?).filter(|path| !path.is_empty());
        let following =
            words[index + 1..].iter().map(String::as_str).take_while(|word| !word.starts_with('-'));
        let parts: Vec<&str> = attached.into_iter().chain(following).collect();
        let (path, stray) = (parts.join(" "), parts.get(1)?);
        // The stray word may also be a mistake of its own, so the folder must exist.
        let refused = BAD_OPTIONS.contains(&call.code) || log_refuses(call, stray);
        (refused && Path::new(&path).is_dir()).then_some(())?;
        found(
            format!(
                "the include path `{path}` has an unquoted space, so `{stray}` is \
                read as an option"
            ),
            format!(
                "write -I \"{path}\", or, as not every driver takes quotes, use a \
                path without spaces"
            ),
        )
    })
}

fn option_named_by_log(call: &Evidence<'_>) -> Option<Explanation> {
    let refused: Vec<String> =
        switches(call)?.into_iter().filter(|word| log_refuses(call, word)).collect();
    // Intel's driver repeats all the options in its complaint.
    let [option] = &refused[..] else { return only_nonstandard(refused) };
    found(
        format!("the driver refuses the option `{option}`"),
        "correct it, or leave it out on this driver",
    )
}

fn only_unknown_option(call: &Evidence<'_>) -> Option<Explanation> {
    only_nonstandard(switches(call)?)
}

fn only_nonstandard(mut options: Vec<String>) -> Option<Explanation> {
    options.retain(|option| !STANDARD.split_whitespace().any(|standard| standard == option));
    let [option] = &options[..] else { return None };
    found(
        format!(
            "the driver refuses the options, and `{option}` is the only one \
            that OpenCL does not define"
        ),
        "correct it, or leave it out on this driver",
    )
}

fn missing_precision(call: &Evidence<'_>) -> Option<Explanation> {
    let devices = call.program()?.devices().ok()?;
    let failed = devices.iter().zip(call.logs).filter(|(_, log)| log.status() == CL_BUILD_ERROR);
    let mut cases = failed.flat_map(|(device, log)| {
        [("double", "cl_khr_fp64"), ("half", "cl_khr_fp16")].map(|case| (device, log, case))
    });
    cases.find_map(|(device, log, (ty, extension))| {
        let complaints = [
            format!("'{ty}' requires"),
            format!("requires {extension}"),
            format!("type '{ty}' is not allowed"),
            format!("{ty}' is not allowed"),
        ];
        let mut errors = log.text().lines().filter(|line| line.contains("error"));
        errors.find(|line| complaints.iter().any(|complaint| line.contains(complaint)))?;
        (device.has_extension(extension) == Ok(false)).then_some(())?;
        found(
            format!("the source uses `{ty}`, but device `{}` lacks {extension}", log.device_name()),
            format!(
                "use `float` on this device; `has_extension(device, \
                \"{extension}\")` tells when to"
            ),
        )
    })
}

fn input_not_compiled(call: &Evidence<'_>) -> Option<Explanation> {
    // SAFETY: clLinkProgram reads that many programs from the list.
    let inputs = unsafe {
        call.elements::<cl_program>("input_programs", call.number("num_input_programs")?)
    }?;
    inputs.enumerate().find_map(|(index, input)| {
        // SAFETY: it was passed as a program.
        let input = unsafe { call.accepted(input) }?;
        let devices = input.devices().ok().filter(|devices| !devices.is_empty())?;
        let is_bare = |device: &_| {
            input.build_on(*device).value(CL_PROGRAM_BINARY_TYPE) == Ok(CL_PROGRAM_BINARY_TYPE_NONE)
        };
        devices.iter().all(is_bare).then_some(())?;
        found(
            format!("`input_programs[{index}]` has not been compiled"),
            "call clCompileProgram on it first, and check that call",
        )
    })
}
