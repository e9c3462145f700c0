//! Reading, writing, copying, filling and mapping buffers.

use super::buffers::FLAGS;
use super::words::{flag_names, shape};
use super::{found, Evidence, Explanation, Rule};
use crate::sys::*;

const RANGED: &str = "clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueFillBuffer \
    clEnqueueMapBuffer clEnqueueCopyBuffer";
const RECTANGULAR: &str =
    "clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect";

pub(super) const RULES: &[Rule] = &[
    Rule(RANGED, &[CL_INVALID_VALUE], out_of_range),
    Rule("clEnqueueFillBuffer", &[CL_INVALID_VALUE], bad_pattern),
    Rule("clEnqueueMapBuffer clEnqueueMapImage", &[CL_INVALID_VALUE], exclusive_map_flags),
    Rule(RANGED, &[CL_INVALID_VALUE], empty_range),
    Rule(RECTANGULAR, &[CL_INVALID_VALUE], bad_rectangle),
    Rule("clEnqueueCopyBuffer", &[CL_MEM_COPY_OVERLAP], overlap),
    Rule("clEnqueueCopyBufferRect clEnqueueCopyImage", &[CL_MEM_COPY_OVERLAP], overlapping_regions),
    Rule("clEnqueueRead* clEnqueueWrite* clEnqueueMap*", &[CL_INVALID_OPERATION], host_access),
    // Intel's code for the same mistake.
    Rule("clEnqueueMap*", &[CL_INVALID_VALUE], host_access),
    Rule("clEnqueueUnmapMemObject", &[CL_INVALID_VALUE], not_mapped),
];

/// Explains a range that ends after the buffer in parameter `name` does.
pub(super) fn past_the_end(
    call: &Evidence<'_>,
    name: &str,
    offset: u128,
    size: u128,
) -> Option<Explanation> {
    let length = call.memory(name)?.value::<usize>(CL_MEM_SIZE).ok()? as u128;
    let end = Some(offset.saturating_add(size)).filter(|&end| end > length)?;
    found(
        format!(
            "offset {offset} plus size {size} is out of range for `{name}`, \
            which has {length} bytes"
        ),
        format!("the range needs {end} bytes; offsets and sizes count bytes, not elements"),
    )
}

fn out_of_range(call: &Evidence<'_>) -> Option<Explanation> {
    let size = call.number("size")?.into();
    let sides = [("buffer", "offset"), ("src_buffer", "src_offset"), ("dst_buffer", "dst_offset")];
    sides
        .into_iter()
        .find_map(|(buffer, offset)| past_the_end(call, buffer, call.number(offset)?.into(), size))
}

fn empty_range(call: &Evidence<'_>) -> Option<Explanation> {
    call.number("size").filter(|&size| size == 0)?;
    found("`size` is 0", "skip the call when there is nothing to transfer")
}

fn bad_pattern(call: &Evidence<'_>) -> Option<Explanation> {
    let pattern = call.number("pattern_size")?;
    if !pattern.is_power_of_two() || pattern > 128 {
        return found(
            format!("`pattern_size` is {pattern}, which is not a power of two up to 128"),
            "fill with one scalar or vector value",
        );
    }
    let (name, value) = ["offset", "size"]
        .into_iter()
        .find_map(|name| Some((name, call.number(name).filter(|value| value % pattern != 0)?)))?;
    found(
        format!("`{name}` is {value}, which is not a multiple of `pattern_size`, {pattern}"),
        "offsets and sizes count bytes, not elements",
    )
}

fn exclusive_map_flags(call: &Evidence<'_>) -> Option<Explanation> {
    let flags = call.number("map_flags")?;
    (flags & CL_MAP_WRITE_INVALIDATE_REGION != 0 && flags & (CL_MAP_READ | CL_MAP_WRITE) != 0)
        .then_some(())?;
    found(
        "the flag CL_MAP_WRITE_INVALIDATE_REGION excludes CL_MAP_READ and CL_MAP_WRITE",
        "use it alone, or leave it out",
    )
}

fn bad_rectangle(call: &Evidence<'_>) -> Option<Explanation> {
    let region @ [width, height, depth] = call.triple("region")?;
    if region.contains(&0) {
        return empty_region(&region);
    }
    let sides = [("buffer", "buffer"), ("host", ""), ("src", "src_buffer"), ("dst", "dst_buffer")];
    sides.into_iter().find_map(|(side, buffer)| {
        // A pitch of zero means that the rows or the slices lie end to end.
        let pitch = |name, least| {
            Some(call.number(&format!("{side}_{name}_pitch"))?.into()).map(|given: u128| {
                if given == 0 {
                    least
                } else {
                    given
                }
            })
        };
        let row = pitch("row", width)?;
        let slice = pitch("slice", row * height)?;
        if row < width {
            return found(
                format!(
                    "`{side}_row_pitch` is {row}, less than the region's width of {width} bytes"
                ),
                "pitches count bytes; 0 means no padding",
            );
        }
        if slice < row * height {
            return found(
                format!("`{side}_slice_pitch` is {slice}, less than {height} rows of {row} bytes"),
                "pitches count bytes; 0 means no padding",
            );
        }
        let offset_of =
            |[x, y, z]: [u128; 3]| z.checked_mul(slice)?.checked_add(y * row)?.checked_add(x);
        let start = offset_of(call.triple(&format!("{side}_origin"))?)?;
        past_the_end(call, buffer, start, offset_of([width, height - 1, depth - 1])?)
    })
}

pub(super) fn empty_region(region: &[u128; 3]) -> Option<Explanation> {
    found(
        format!("the region, {}, has a side of 0", shape(region)),
        "use 1 for a dimension that is not used",
    )
}

fn overlap(call: &Evidence<'_>) -> Option<Explanation> {
    // Sub-buffers of one buffer can overlap too, so both ranges are taken in the whole buffer.
    let start_of = |buffer, offset| {
        let (buffer, offset) = (call.memory(buffer)?, u128::from(call.number(offset)?));
        Some((
            buffer.parent().unwrap_or(buffer),
            offset + buffer.value::<usize>(CL_MEM_OFFSET).ok()? as u128,
        ))
    };
    let ((source, from), (destination, to)) =
        (start_of("src_buffer", "src_offset")?, start_of("dst_buffer", "dst_offset")?);
    let size = u128::from(call.number("size")?);
    (source == destination && from.abs_diff(to) < size).then_some(())?;
    found(
        format!(
            "the source, bytes {from}..{}, and the destination, bytes {to}..{}, \
            overlap in one buffer",
            from + size,
            to + size
        ),
        "copy through a second buffer",
    )
}

fn overlapping_regions(call: &Evidence<'_>) -> Option<Explanation> {
    let same = |name| call.number(&format!("src_{name}")) == call.number(&format!("dst_{name}"));
    let (from, to, region) =
        (call.triple("src_origin")?, call.triple("dst_origin")?, call.triple("region")?);
    let meet = (0..3).all(|axis| from[axis].abs_diff(to[axis]) < region[axis]);
    (meet && ["buffer", "image", "row_pitch", "slice_pitch"].into_iter().all(same)).then_some(())?;
    found(
        format!(
            "the regions of {} at {from:?} and at {to:?} overlap in one object",
            shape(&region)
        ),
        "copy through a second object",
    )
}

fn host_access(call: &Evidence<'_>) -> Option<Explanation> {
    let (reads, writes) = match call.number("map_flags") {
        Some(flags) => {
            (flags & CL_MAP_READ != 0, flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) != 0)
        }
        None => (
            call.function.starts_with("clEnqueueRead"),
            call.function.starts_with("clEnqueueWrite"),
        ),
    };
    let (name, memory) =
        ["buffer", "image"].into_iter().find_map(|name| Some((name, call.memory(name)?)))?;
    let flags: u64 = memory.value(CL_MEM_FLAGS).ok()?;
    let accesses =
        [(reads, "read", CL_MEM_HOST_WRITE_ONLY), (writes, "write", CL_MEM_HOST_READ_ONLY)];
    accesses.into_iter().filter(|(is_asked, ..)| *is_asked).find_map(|(_, verb, forbidding)| {
        let flag = *flag_names(flags & (forbidding | CL_MEM_HOST_NO_ACCESS), FLAGS).first()?;
        found(
            format!("the {name} was created with {flag}, so the host cannot {verb} it"),
            "create it without that flag, or copy through another object",
        )
    })
}

fn not_mapped(call: &Evidence<'_>) -> Option<Explanation> {
    call.memory("memobj")?.value::<cl_uint>(CL_MEM_MAP_COUNT).ok().filter(|&count| count == 0)?;
    found("`memobj` is not mapped", "unmap each mapping once, on the object that was mapped")
}
