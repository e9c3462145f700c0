//! The shape of a launch.

use super::words::shape;
use super::{found, Evidence, Explanation, Rule};
use crate::query::Live;
use crate::sys::*;

const LAUNCH: &str = "clEnqueueNDRangeKernel";
/// Drivers differ in which of the two they return.
const BAD_LOCAL_SIZE: &[cl_int] = &[CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE];

pub(super) const RULES: &[Rule] = &[
    Rule(LAUNCH, &[CL_INVALID_WORK_DIMENSION], bad_dimensions),
    Rule(LAUNCH, &[CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_VALUE], no_global_size),
    Rule(
        LAUNCH,
        &[CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_GLOBAL_OFFSET, CL_OUT_OF_RESOURCES],
        past_address_range,
    ),
    Rule(LAUNCH, &[CL_INVALID_WORK_GROUP_SIZE], required_size),
    Rule(LAUNCH, BAD_LOCAL_SIZE, over_dimension_limit),
    // NVIDIA's code for the same mistake, so this comes before the rule for unset arguments.
    Rule(LAUNCH, &[CL_INVALID_KERNEL_ARGS], over_dimension_limit),
    Rule(LAUNCH, BAD_LOCAL_SIZE, over_device_limit),
    Rule(LAUNCH, BAD_LOCAL_SIZE, zero_local_size),
    Rule(LAUNCH, &[CL_INVALID_WORK_GROUP_SIZE], not_a_multiple),
    // After the others: NVIDIA's driver accepts sizes above the limit that it gives for a kernel.
    Rule(LAUNCH, &[CL_INVALID_WORK_GROUP_SIZE], over_kernel_limit),
    Rule("clEnqueueNDRangeKernel clEnqueueTask", &[CL_OUT_OF_RESOURCES], too_much_local_memory),
    Rule(LAUNCH, &[CL_OUT_OF_RESOURCES], out_of_registers),
];

/// One of the launch's arrays. It is not read unless `work_dim` is valid.
fn sizes(call: &Evidence<'_>, name: &str) -> Option<Vec<usize>> {
    let dimensions = call.number("work_dim").filter(|dimensions| (1..=3).contains(dimensions))?;
    // SAFETY: each array of a launch has `work_dim` elements.
    Some(unsafe { call.elements(name, dimensions) }?.collect())
}

fn work_items(local: &[usize]) -> u128 {
    local.iter().fold(1, |product, &size| product.saturating_mul(size as u128))
}

fn about(call: &Evidence<'_>, cause: String, help: impl Into<String>) -> Option<Explanation> {
    found(format!("{}: {cause}", call.kernel()?.title()), help)
}

fn bad_dimensions(call: &Evidence<'_>) -> Option<Explanation> {
    let most: cl_uint = call.device()?.value(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS).ok()?;
    let dimensions = call
        .number("work_dim")
        .filter(|&dimensions| dimensions == 0 || dimensions > most.into())?;
    about(
        call,
        format!("`work_dim` is {dimensions}, but the device takes 1 to {most}"),
        "pass the length of the size arrays, not a number of work-items",
    )
}

fn no_global_size(call: &Evidence<'_>) -> Option<Explanation> {
    if call.is_null("global_work_size") {
        return about(
            call,
            "`global_work_size` is null".into(),
            "pass one size for each dimension",
        );
    }
    let axis = sizes(call, "global_work_size")?.iter().position(|&size| size == 0)?;
    about(
        call,
        format!("global size is 0 in dimension {axis}"),
        "skip the launch when there is no work",
    )
}

fn past_address_range(call: &Evidence<'_>) -> Option<Explanation> {
    let bits: cl_uint =
        call.device()?.value(CL_DEVICE_ADDRESS_BITS).ok().filter(|bits| matches!(bits, 32 | 64))?;
    let offsets = sizes(call, "global_work_offset").unwrap_or(vec![0; 3]);
    let mut axes = sizes(call, "global_work_size")?.into_iter().zip(offsets).enumerate();
    let (axis, (size, offset)) =
        axes.find(|&(_, (size, offset))| (size as u128 + offset as u128) >> bits != 0)?;
    about(
        call,
        format!(
            "offset {offset} plus global size {size} in dimension {axis} does \
            not fit the device's {bits}-bit size_t"
        ),
        "look for a size or an offset that wrapped around",
    )
}

fn required_size(call: &Evidence<'_>) -> Option<Explanation> {
    let required: [usize; 3] =
        call.kernel()?.on(call.device()?).value(CL_KERNEL_COMPILE_WORK_GROUP_SIZE).ok()?;
    if required.contains(&0) {
        return None;
    }
    // Some drivers take a null local size to mean the required one.
    if let (true, Some(uneven)) = (
        call.is_null("local_work_size"),
        uneven_groups(call, &required, "its reqd_work_group_size"),
    ) {
        return found(
            uneven.cause,
            format!(
                "make the global size a multiple of {0}, and pass {0} as the local size",
                shape(&required)
            ),
        );
    }
    let given = match sizes(call, "local_work_size") {
        Some(local) if local.iter().chain(&[1, 1]).take(3).eq(&required) => return None,
        Some(local) => shape(&local),
        None => call.is_null("local_work_size").then(|| "null".to_owned())?,
    };
    let required = shape(&required);
    about(
        call,
        format!("its reqd_work_group_size is {required}, but the local size is {given}"),
        format!("launch it with local size {required}"),
    )
}

fn over_dimension_limit(call: &Evidence<'_>) -> Option<Explanation> {
    let limits: Vec<usize> = call.device()?.list(CL_DEVICE_MAX_WORK_ITEM_SIZES).ok()?;
    let mut axes = sizes(call, "local_work_size")?.into_iter().zip(limits).enumerate();
    let (axis, (size, limit)) = axes.find(|(_, (size, limit))| size > limit)?;
    about(
        call,
        format!(
            "local size {size} in dimension {axis} is over the device's limit \
            of {limit} for that dimension"
        ),
        "make it smaller, or pass a null local size",
    )
}

fn over_device_limit(call: &Evidence<'_>) -> Option<Explanation> {
    over_limit(call, "the device's", call.device()?.value(CL_DEVICE_MAX_WORK_GROUP_SIZE).ok()?)
}

fn over_kernel_limit(call: &Evidence<'_>) -> Option<Explanation> {
    over_limit(
        call,
        "this kernel's",
        call.kernel()?.on(call.device()?).value(CL_KERNEL_WORK_GROUP_SIZE).ok()?,
    )
}

/// NVIDIA's code for a group over the kernel's limit is also its code for an earlier fault.
fn out_of_registers(call: &Evidence<'_>) -> Option<Explanation> {
    let Explanation { cause, help } = over_kernel_limit(call)?;
    found(cause + "; if this shape has run before, an earlier command faulted instead", help)
}

fn over_limit(call: &Evidence<'_>, whose: &str, limit: usize) -> Option<Explanation> {
    let local = sizes(call, "local_work_size").filter(|local| work_items(local) > limit as u128)?;
    about(
        call,
        format!(
            "local size {} makes groups of {} work-items, over {whose} limit of \
            {limit}",
            shape(&local),
            work_items(&local)
        ),
        "keep the product of the local sizes within \
         CL_KERNEL_WORK_GROUP_SIZE, or pass a null local size",
    )
}

fn zero_local_size(call: &Evidence<'_>) -> Option<Explanation> {
    let axis = sizes(call, "local_work_size")?.iter().position(|&size| size == 0)?;
    about(
        call,
        format!("local size is 0 in dimension {axis}"),
        "use 1 for a dimension that is not split, or pass a null local size",
    )
}

fn not_a_multiple(call: &Evidence<'_>) -> Option<Explanation> {
    uneven_groups(call, &sizes(call, "local_work_size")?, "local size")
}

fn uneven_groups(call: &Evidence<'_>, local: &[usize], title: &str) -> Option<Explanation> {
    let mut axes =
        sizes(call, "global_work_size")?.into_iter().zip(local.iter().copied()).enumerate();
    let (axis, (global, local)) =
        axes.find(|&(_, (global, local))| local != 0 && global % local != 0)?;
    if allows_uneven_groups(call.program()?, call.device()?)? {
        return None;
    }
    let rounded = (global as u128).next_multiple_of(local as u128);
    about(
        call,
        format!("global size {global} is not a multiple of {title} {local} in dimension {axis}"),
        format!(
            "round the global size up to {rounded} and guard the kernel, or pass a null local size"
        ),
    )
}

/// From OpenCL C 2.0 on, the last group may be smaller, where the device supports that.
fn allows_uneven_groups(program: Live<cl_program>, device: Live<cl_device_id>) -> Option<bool> {
    let options = program.build_on(device).text(CL_PROGRAM_BUILD_OPTIONS).ok()?;
    let is_modern = options.contains("-cl-std=") && !options.contains("-cl-std=CL1.");
    if !is_modern || options.contains("-cl-uniform-work-group-size") {
        return Some(false);
    }
    match device.value::<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) {
        Ok(supported) => Some(supported != CL_FALSE),
        Err(_) => Some(!device.text(CL_DEVICE_VERSION).ok()?.starts_with("OpenCL 1.")),
    }
}

fn too_much_local_memory(call: &Evidence<'_>) -> Option<Explanation> {
    let device = call.device()?;
    let limit: u64 = device.value(CL_DEVICE_LOCAL_MEM_SIZE).ok()?;
    let needed: u64 = call
        .kernel()?
        .on(device)
        .value(CL_KERNEL_LOCAL_MEM_SIZE)
        .ok()
        .filter(|&needed| needed > limit)?;
    about(
        call,
        format!("it needs {needed} bytes of local memory, but the device has {limit}"),
        "shrink its `__local` arrays and the sizes given for its `__local` arguments",
    )
}
