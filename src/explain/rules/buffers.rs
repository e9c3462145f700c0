//! Creating buffers and sub-buffers, and the flags that images share with them.

use super::words::{flag_names, named};
use super::{found, Evidence, Explanation, Rule};
use crate::sys::*;

const CREATE_BUFFER: &str = "clCreateBuffer clCreateBufferWithProperties";
const CREATE_MEMORY: &str =
    "clCreateBuffer clCreateBufferWithProperties clCreateImage* clCreateSubBuffer";

pub(super) const RULES: &[Rule] = &[
    Rule(CREATE_BUFFER, &[CL_INVALID_BUFFER_SIZE], bad_size),
    Rule(CREATE_MEMORY, &[CL_INVALID_VALUE], exclusive_flags),
    Rule(CREATE_MEMORY, &[CL_INVALID_HOST_PTR, CL_INVALID_VALUE], host_pointer),
    Rule("clCreateSubBuffer", &[CL_INVALID_VALUE], flags_against_parent),
    Rule("clCreateSubBuffer", &[CL_INVALID_VALUE, CL_INVALID_BUFFER_SIZE], region_out_of_range),
    Rule("clCreateSubBuffer", &[CL_MISALIGNED_SUB_BUFFER_OFFSET], misaligned_region),
    Rule("clEnqueue*", &[CL_MISALIGNED_SUB_BUFFER_OFFSET], misaligned_for_queue),
];

pub(super) const FLAGS: &[(u64, &str)] = named![
    CL_MEM_READ_WRITE,
    CL_MEM_WRITE_ONLY,
    CL_MEM_READ_ONLY,
    CL_MEM_USE_HOST_PTR,
    CL_MEM_ALLOC_HOST_PTR,
    CL_MEM_COPY_HOST_PTR,
    CL_MEM_HOST_WRITE_ONLY,
    CL_MEM_HOST_READ_ONLY,
    CL_MEM_HOST_NO_ACCESS,
];

pub(super) const KERNEL_ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const WITH_POINTER: u64 = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

fn bad_size(call: &Evidence<'_>) -> Option<Explanation> {
    let size = call.number("size")?;
    if size == 0 {
        return found(
            "the buffer's size is 0",
            "OpenCL has no empty buffers: allocate at least one byte, or pass null to the kernel",
        );
    }
    let devices = call.context()?.devices().ok()?;
    let limits: Option<Vec<u64>> =
        devices.iter().map(|device| device.value(CL_DEVICE_MAX_MEM_ALLOC_SIZE).ok()).collect();
    let (limit, device) = limits?
        .into_iter()
        .zip(devices)
        .max_by_key(|(limit, _)| *limit)
        .filter(|(limit, _)| size > *limit)?;
    found(
        format!(
            "the buffer's size, {size} bytes, is over the limit of {limit} \
            bytes for one allocation on `{}`",
            device.name()
        ),
        "split the data over several buffers",
    )
}

fn exclusive_flags(call: &Evidence<'_>) -> Option<Explanation> {
    let flags = call.number("flags")?;
    let groups =
        [KERNEL_ACCESS, HOST_ACCESS, WITH_POINTER, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR];
    let clash = groups.into_iter().map(|group| flags & group).find(|set| set.count_ones() > 1)?;
    found(
        format!("the flags {} exclude each other", flag_names(clash, FLAGS).join(" and ")),
        "keep one of them",
    )
}

fn host_pointer(call: &Evidence<'_>) -> Option<Explanation> {
    let asking = flag_names(call.number("flags")? & WITH_POINTER, FLAGS);
    match (asking.first(), call.number("host_ptr")?) {
        (Some(flag), 0) => found(
            format!("the flags have {flag}, but `host_ptr` is null"),
            "pass the data's pointer, or drop the flag",
        ),
        (None, 1..) => found(
            "`host_ptr` is not null, but the flags have neither \
             CL_MEM_COPY_HOST_PTR nor CL_MEM_USE_HOST_PTR",
            "add CL_MEM_COPY_HOST_PTR to start from that data, or pass null",
        ),
        _ => None,
    }
}

fn flags_against_parent(call: &Evidence<'_>) -> Option<Explanation> {
    /// A flag of the parent, and those that it forbids.
    const NARROWER: [(u64, u64); 5] = [
        (CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY),
        (CL_MEM_READ_ONLY, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY),
        (CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY),
        (CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY),
        (CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY),
    ];
    let (flags, help) = (call.number("flags")?, "pass 0 to inherit the buffer's flags");
    if let Some(flag) = flag_names(flags & (WITH_POINTER | CL_MEM_ALLOC_HOST_PTR), FLAGS).first() {
        return found(format!("a sub-buffer cannot have the flag {flag}"), help);
    }
    let parent: u64 = call.memory("buffer")?.value(CL_MEM_FLAGS).ok()?;
    let (held, forbidden) = NARROWER
        .into_iter()
        .find(|(held, forbidden)| parent & held != 0 && flags & forbidden != 0)?;
    let [held, asked] = [held, flags & forbidden].map(|set| flag_names(set, FLAGS).join(" | "));
    found(format!("the buffer has {held}, so its sub-buffer cannot have {asked}"), help)
}

fn region(call: &Evidence<'_>) -> Option<cl_buffer_region> {
    let is_region = call.number("buffer_create_type")? == CL_BUFFER_CREATE_TYPE_REGION.into();
    // SAFETY: with that type, clCreateSubBuffer reads one region.
    unsafe { call.elements("buffer_create_info", is_region.into()) }?.next()
}

fn region_out_of_range(call: &Evidence<'_>) -> Option<Explanation> {
    match region(call)? {
        cl_buffer_region { size: 0, .. } => {
            found("the sub-buffer's size is 0", "give the region at least one byte")
        }
        cl_buffer_region { origin, size } => {
            super::transfers::past_the_end(call, "buffer", origin as u128, size as u128)
        }
    }
}

fn misaligned_region(call: &Evidence<'_>) -> Option<Explanation> {
    let origin = region(call)?.origin;
    let devices = call.memory("buffer")?.context()?.devices().ok()?;
    let alignments: Option<Vec<cl_uint>> =
        devices.iter().map(|device| device.value(CL_DEVICE_MEM_BASE_ADDR_ALIGN).ok()).collect();
    // One device that accepts the origin is enough.
    misaligned(origin, alignments?.into_iter().min()?)
}

fn misaligned_for_queue(call: &Evidence<'_>) -> Option<Explanation> {
    let bits = call.device()?.value(CL_DEVICE_MEM_BASE_ADDR_ALIGN).ok()?;
    call.parameters().find_map(|parameter| {
        misaligned(call.memory(parameter.name)?.value(CL_MEM_OFFSET).ok()?, bits)
    })
}

fn misaligned(origin: usize, alignment_in_bits: cl_uint) -> Option<Explanation> {
    let bytes = alignment_in_bits as usize / 8;
    let excess = origin.checked_rem(bytes).filter(|&excess| excess != 0)?;
    found(
        format!(
            "the sub-buffer's origin, {origin}, is not a multiple of the \
            device's alignment of {bytes} bytes"
        ),
        format!(
            "start it at {}, and pass the remaining {excess} bytes to the \
            kernel as an offset",
            origin - excess
        ),
    )
}
