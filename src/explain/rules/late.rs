//! Failures that arrive after the call that caused them.

use super::{found, Evidence, Explanation, Rule};
use crate::status::NVIDIA_KERNEL_FAULT;
use crate::sys::*;

pub(super) const RULES: &[Rule] = &[
    Rule("clEnqueue*", &[CL_MEM_OBJECT_ALLOCATION_FAILURE], lazy_allocation),
    Rule("*", &[NVIDIA_KERNEL_FAULT], earlier_command),
    Rule(
        "clFinish clWaitForEvents clEnqueueRead* clEnqueueMap*",
        &[CL_OUT_OF_RESOURCES, CL_INVALID_COMMAND_QUEUE, CL_MEM_OBJECT_ALLOCATION_FAILURE],
        earlier_command,
    ),
];

/// NVIDIA's driver creates a buffer of any size, and fails at its first use.
fn lazy_allocation(call: &Evidence<'_>) -> Option<Explanation> {
    let device = call.device()?;
    let memory: u64 = device.value(CL_DEVICE_GLOBAL_MEM_SIZE).ok()?;
    call.parameters().find_map(|parameter| {
        let size = call
            .memory(parameter.name)?
            .value::<usize>(CL_MEM_SIZE)
            .ok()
            .filter(|&size| size as u64 > memory)?;
        found(
            format!(
                "`{}` has {size} bytes, but device `{}` has {memory} bytes of memory in all",
                parameter.name,
                device.name()
            ),
            "make it smaller; this driver allocates at the first use, so creating it succeeded",
        )
    })
}

fn earlier_command(call: &Evidence<'_>) -> Option<Explanation> {
    let otherwise = match call.code {
        CL_INVALID_COMMAND_QUEUE => ", unless the queue was released",
        _ => "",
    };
    found(
        format!(
            "an earlier command may be at fault{otherwise}: drivers report a \
            command's failure late, in a call such as this one"
        ),
        "to find it, turn on clcheck's feature `trace` and run with CLCHECK_SYNC=1",
    )
}
