//! Null arguments, and objects that do not belong together.

use super::{found, names, Evidence, Explanation, Rule};
use crate::sys::*;

pub(super) const RULES: &[Rule] = &[
    Rule("*", &[], null_handle),
    Rule(
        "*",
        &[CL_INVALID_VALUE, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_DESCRIPTOR],
        null_pointer,
    ),
    Rule("clEnqueue* clWaitForEvents", &[CL_INVALID_CONTEXT], different_contexts),
    Rule("clCreateCommandQueue*", &[CL_INVALID_DEVICE], device_outside_context),
    Rule(
        "clBuildProgram clCompileProgram clGetProgramBuildInfo",
        &[CL_INVALID_DEVICE],
        device_outside_program,
    ),
];

/// Functions, the code for the mistake, and the pointers that they cannot do without.
const REQUIRED: &[(&str, cl_int, &str)] = &[
    (
        "clEnqueueRead* clEnqueueWrite*",
        CL_INVALID_VALUE,
        "ptr origin buffer_origin host_origin region",
    ),
    ("clEnqueueCopy*", CL_INVALID_VALUE, "src_origin dst_origin region"),
    ("clEnqueueFill* clEnqueueMapImage", CL_INVALID_VALUE, "pattern fill_color origin region"),
    ("clEnqueueUnmapMemObject", CL_INVALID_VALUE, "mapped_ptr"),
    ("clCreateKernel", CL_INVALID_VALUE, "kernel_name"),
    ("clCreateSubBuffer", CL_INVALID_VALUE, "buffer_create_info"),
    ("clCreateProgramWithBinary", CL_INVALID_VALUE, "device_list lengths binaries"),
    ("clSetEventCallback clSetMemObjectDestructorCallback", CL_INVALID_VALUE, "pfn_notify"),
    ("clCreateImage*", CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format"),
    ("clCreateImage*", CL_INVALID_IMAGE_DESCRIPTOR, "image_desc"),
];

fn null_handle(call: &Evidence<'_>) -> Option<Explanation> {
    let null =
        call.parameters().find(|parameter| parameter.value == 0 && call.rejects(parameter.ty))?;
    found(
        format!("argument `{}` is null", null.name),
        format!("pass a live {}; a call that fails to create one returns null", null.ty),
    )
}

fn null_pointer(call: &Evidence<'_>) -> Option<Explanation> {
    let mut required = REQUIRED
        .iter()
        .filter(|(functions, code, _)| *code == call.code && names(functions, call.function))
        .flat_map(|(_, _, parameters)| parameters.split(' '));
    let name = required.find(|name| call.is_null(name))?;
    found(format!("argument `{name}` is null"), format!("{} cannot do without it", call.function))
}

fn different_contexts(call: &Evidence<'_>) -> Option<Explanation> {
    let of_parameters = call.parameters().filter_map(|parameter| {
        let name = parameter.name;
        let context = match parameter.ty {
            "cl_command_queue" => call.handle::<_cl_command_queue>(name)?.value(CL_QUEUE_CONTEXT),
            "cl_mem" => call.memory(name)?.value(CL_MEM_CONTEXT),
            "cl_kernel" => call.handle::<_cl_kernel>(name)?.value(CL_KERNEL_CONTEXT),
            _ => return None,
        };
        Some((format!("`{name}`"), context.ok()?))
    });
    let of_events = super::events::waited_for(call)
        .filter_map(|(name, event)| Some((name, event.value(CL_EVENT_CONTEXT).ok()?)));
    let mut objects = of_parameters.chain(of_events);
    let (first, context): (String, cl_context) = objects.next()?;
    let (other, _) = objects.find(|(_, other)| *other != context)?;
    found(
        format!("{first} and {other} belong to different contexts"),
        "create both in one context; data passes between contexts only through the host",
    )
}

fn device_outside_context(call: &Evidence<'_>) -> Option<Explanation> {
    let (device, members) = (call.number("device")?, call.context()?.devices().ok()?);
    if members.is_empty() || members.iter().any(|member| member.raw() as usize as u64 == device) {
        return None;
    }
    let names = super::words::listed(members.iter().map(|member| format!("`{}`", member.name())));
    found(
        format!("`device` is not one of the context's devices, which are {names}"),
        "pass a device that the context was created with",
    )
}

fn device_outside_program(call: &Evidence<'_>) -> Option<Explanation> {
    let members = call.program()?.devices().ok().filter(|members| !members.is_empty())?;
    let is_stranger = |device: usize| members.iter().all(|member| member.raw() as usize != device);
    let name = match call.number("device") {
        Some(device) => is_stranger(device as usize).then(|| "device".to_owned())?,
        None => {
            // SAFETY: the build functions read `num_devices` handles from the list.
            let mut devices = unsafe { call.elements("device_list", call.number("num_devices")?) }?;
            format!("device_list[{}]", devices.position(is_stranger)?)
        }
    };
    found(
        format!("`{name}` is not one of the program's devices"),
        "pass a device of the program's context",
    )
}
