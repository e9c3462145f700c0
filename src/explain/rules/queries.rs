//! The `clGet*Info` functions.

use super::events::{is_user_event, status_of};
use super::{found, Evidence, Explanation, Rule};
use crate::status::Status;
use crate::sys::*;
use crate::text::counted;

pub(super) const RULES: &[Rule] = &[
    Rule("clGet*", &[CL_INVALID_VALUE], bad_request),
    Rule("clGetEventProfilingInfo", &[CL_PROFILING_INFO_NOT_AVAILABLE], no_timestamps),
];

/// Repeats the query, asking only for the size of its answer.
fn answer_size(call: &Evidence<'_>, name: cl_uint) -> Option<Result<usize, Status>> {
    let device = || call.handle::<_cl_device_id>("device");
    Some(match call.function {
        "clGetPlatformInfo" => call.handle::<_cl_platform_id>("platform")?.size(name),
        "clGetDeviceInfo" => device()?.size(name),
        "clGetContextInfo" => call.context()?.size(name),
        "clGetCommandQueueInfo" => call.handle::<_cl_command_queue>("command_queue")?.size(name),
        "clGetMemObjectInfo" => call.memory("memobj")?.size(name),
        "clGetImageInfo" => call.memory("image")?.image().size(name),
        "clGetSamplerInfo" => call.handle::<_cl_sampler>("sampler")?.size(name),
        "clGetProgramInfo" => call.program()?.size(name),
        "clGetProgramBuildInfo" => call.program()?.build_on(device()?).size(name),
        "clGetKernelInfo" => call.kernel()?.size(name),
        "clGetKernelArgInfo" => {
            call.kernel()?.argument(call.number("arg_indx")? as cl_uint).size(name)
        }
        "clGetKernelWorkGroupInfo" => call
            .kernel()?
            .on(device().or_else(|| call.program()?.devices().ok()?.pop())?)
            .size(name),
        "clGetEventInfo" => call.handle::<_cl_event>("event")?.size(name),
        "clGetEventProfilingInfo" => call.handle::<_cl_event>("event")?.profile().size(name),
        _ => return None,
    })
}

fn bad_request(call: &Evidence<'_>) -> Option<Explanation> {
    let (name, room) =
        (call.number("param_name")? as cl_uint, call.number("param_value_size")? as usize);
    match answer_size(call, name)? {
        Ok(size) if size > room && !call.is_null("param_value") => found(
            format!("the answer needs {}, but `param_value_size` is {room}", counted(size, "byte")),
            "use the query's own result type; for a text or a list, first ask \
             for the size with a null `param_value`",
        ),
        Err(Status(CL_INVALID_VALUE)) => found(
            format!(
                "the driver does not answer `param_name` {name:#x} in {}, whatever \
                the buffer",
                call.function
            ),
            "check that the constant belongs to this function, and that the \
             driver has its OpenCL version or extension",
        ),
        _ => None,
    }
}

fn no_timestamps(call: &Evidence<'_>) -> Option<Explanation> {
    let event = call.handle("event")?;
    if is_user_event(event) {
        return found(
            "the event is a user event, and those have no timestamps",
            "profile the event of a command",
        );
    }
    if event.queue()?.value::<u64>(CL_QUEUE_PROPERTIES).ok()? & CL_QUEUE_PROFILING_ENABLE == 0 {
        return found(
            "the event's queue was created without CL_QUEUE_PROFILING_ENABLE",
            "create the queue with that property",
        );
    }
    let state = match status_of(event)? {
        CL_QUEUED => "CL_QUEUED",
        CL_SUBMITTED => "CL_SUBMITTED",
        CL_RUNNING => "CL_RUNNING",
        failed @ ..=-1 => {
            return found(
                format!("the event's command failed with status {failed}"),
                "only a command that completed has timestamps",
            )
        }
        // It may have finished since the call.
        _ => return None,
    };
    found(
        format!("the event's command has not finished: it is {state}"),
        "call clWaitForEvents first",
    )
}
