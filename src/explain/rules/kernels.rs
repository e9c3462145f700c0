//! Making kernels from a program.

use super::words::listed;
use super::{found, Evidence, Explanation, Rule};
use crate::sys::*;
use crate::text::{clip, counted};

pub(super) const RULES: &[Rule] = &[
    // PoCL finds no kernels in a program that is not linked.
    Rule("*", &[CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME], not_built),
    Rule("clCreateKernel", &[CL_INVALID_KERNEL_NAME], unknown_name),
    Rule("clCreateKernelsInProgram", &[CL_INVALID_VALUE], too_little_room),
];

/// Names longer than this are not compared, which bounds the work.
const LONGEST_NAME: usize = 200;

fn unknown_name(call: &Evidence<'_>) -> Option<Explanation> {
    // SAFETY: clCreateKernel takes the name as a C string.
    let wanted = unsafe { call.string("kernel_name") }?;
    let program = call.program()?;
    // NVIDIA's driver crashes when it is asked for the names of no kernels.
    let names = match program.value::<usize>(CL_PROGRAM_NUM_KERNELS).ok()? {
        0 => String::new(),
        _ => program.text(CL_PROGRAM_KERNEL_NAMES).ok().filter(|names| !names.is_empty())?,
    };
    let names: Vec<&str> = names.split(';').filter(|name| !name.is_empty()).collect();
    if names.contains(&&*wanted) {
        return None;
    }
    let quoted = |name: &str| format!("`{}`", clip(name, LONGEST_NAME));
    let cause = format!("the program has no kernel {}", quoted(&wanted));
    if names.is_empty() {
        return found(
            cause + "; it has no kernels at all",
            "mark the function `kernel`, and check that its source reached the program",
        );
    }
    let comparable =
        names.iter().take(10_000).filter(|name| name.len().max(wanted.len()) <= LONGEST_NAME);
    let nearest = comparable.map(|name| (distance(&wanted, name), name)).min();
    let help = match nearest {
        Some((edits, name)) if edits <= wanted.len().div_ceil(2) => {
            format!("did you mean `{name}`?")
        }
        _ if names.iter().any(|name| wanted.starts_with(name)) => {
            "end the name with a NUL, as in c\"name\"".into()
        }
        _ => "pass one of those names, as a C string".into(),
    };
    found(
        format!("{cause}; its kernels are {}", listed(names.iter().map(|name| quoted(name)))),
        help,
    )
}

/// The number of insertions, deletions and replacements between two names, whatever their case.
fn distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(!x.eq_ignore_ascii_case(&y)))
                .min(row[j] + 1)
                .min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

fn not_built(call: &Evidence<'_>) -> Option<Explanation> {
    let program = call.program()?;
    // A launch needs the queue's device; any device will do for the other calls.
    let devices =
        call.device().map_or_else(|| program.devices().ok(), |device| Some(vec![device]))?;
    let state = |&device: &_| {
        let build = program.build_on(device);
        Some((
            build.value::<cl_build_status>(CL_PROGRAM_BUILD_STATUS).ok()?,
            build.value(CL_PROGRAM_BINARY_TYPE).ok(),
        ))
    };
    let states: Vec<_> = devices.iter().map(state).collect::<Option<_>>()?;
    let with = |wanted| states.iter().position(|(status, _)| *status == wanted);
    if with(CL_BUILD_SUCCESS).is_some() {
        let is_part = |(_, ty): &(_, _)| {
            matches!(
                *ty,
                Some(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL_PROGRAM_BINARY_TYPE_LIBRARY)
            )
        };
        states.iter().all(is_part).then_some(())?;
        found(
            "the program was compiled, but not linked into an executable",
            "use the program that clLinkProgram makes of it",
        )
    } else if with(CL_BUILD_IN_PROGRESS).is_some() {
        found("the program's build has not finished", "wait for the build's callback")
    } else if let Some(index) = with(CL_BUILD_ERROR) {
        found(
            format!("the program's build failed on device `{}`", devices[index].name()),
            "mend what its log says, and check the call that builds it",
        )
    } else {
        let device = devices[with(CL_BUILD_NONE)?].name();
        found(
            format!("the program has not been built for device `{device}`"),
            "call clBuildProgram first, for a program made from a binary too",
        )
    }
}

fn too_little_room(call: &Evidence<'_>) -> Option<Explanation> {
    let (room, count) =
        (call.number("num_kernels")?, call.program()?.value::<usize>(CL_PROGRAM_NUM_KERNELS).ok()?);
    (!call.is_null("kernels") && room < count as u64).then_some(())?;
    found(
        format!("`num_kernels` is {room}, but the program has {}", counted(count, "kernel")),
        format!("pass a list with room for {count}"),
    )
}
