//! A count and a pointer that disagree, and null entries in a list.

use super::{found, names, Evidence, Explanation, Rule};
use crate::sys::*;

pub(super) const RULES: &[Rule] = &[
    Rule("*", &[], count_against_pointer),
    Rule("*", &[], null_entry),
    Rule(
        "clGetPlatformIDs clGetDeviceIDs clGetSupportedImageFormats",
        &[CL_INVALID_VALUE],
        no_room_for_results,
    ),
    Rule(
        "clCreateContext* clBuildProgram clCompileProgram clLinkProgram",
        &[CL_INVALID_VALUE],
        data_without_callback,
    ),
];

/// A parameter that points to a list of handles or of strings.
struct List {
    functions: &'static str,
    count: &'static str,
    pointer: &'static str,
    may_be_empty: bool,
    /// The code for a wrong count, and that for a bad entry.
    codes: (cl_int, cl_int),
}

const fn list(
    functions: &'static str,
    count: &'static str,
    pointer: &'static str,
    may_be_empty: bool,
    codes: (cl_int, cl_int),
) -> List {
    List { functions, count, pointer, may_be_empty, codes }
}

#[rustfmt::skip]
const LISTS: &[List] = &[
    list("clEnqueue*", "num_events_in_wait_list", "event_wait_list", true, (CL_INVALID_EVENT_WAIT_LIST, CL_INVALID_EVENT_WAIT_LIST)),
    list("clWaitForEvents clEnqueueWaitForEvents", "num_events", "event_list", false, (CL_INVALID_VALUE, CL_INVALID_EVENT)),
    list("clCreateContext", "num_devices", "devices", false, (CL_INVALID_VALUE, CL_INVALID_DEVICE)),
    list("clBuildProgram clCompileProgram clLinkProgram", "num_devices", "device_list", true, (CL_INVALID_VALUE, CL_INVALID_DEVICE)),
    list("clCompileProgram", "num_input_headers", "input_headers", true, (CL_INVALID_VALUE, CL_INVALID_PROGRAM)),
    list("clLinkProgram", "num_input_programs", "input_programs", false, (CL_INVALID_VALUE, CL_INVALID_PROGRAM)),
    list("clCreateProgramWithSource", "count", "strings", false, (CL_INVALID_VALUE, CL_INVALID_VALUE)),
    list("clEnqueueMigrateMemObjects", "num_mem_objects", "mem_objects", false, (CL_INVALID_VALUE, CL_INVALID_MEM_OBJECT)),
];

fn lists_of<'a>(call: &'a Evidence<'_>) -> impl Iterator<Item = &'static List> + 'a {
    LISTS.iter().filter(|list| names(list.functions, call.function))
}

fn count_against_pointer(call: &Evidence<'_>) -> Option<Explanation> {
    lists_of(call).filter(|list| list.codes.0 == call.code).find_map(
        |List { count, pointer, may_be_empty, .. }| match (
            call.number(count)?,
            call.number(pointer)?,
        ) {
            (0, _) if !may_be_empty => {
                found(format!("`{count}` is 0"), format!("`{pointer}` needs at least one entry"))
            }
            (0, 1..) => found(
                format!("`{count}` is 0, but `{pointer}` is not null"),
                "pass null for an empty list; the pointer of an empty slice or Vec is not null",
            ),
            (length @ 1.., 0) => found(
                format!("`{count}` is {length}, but `{pointer}` is null"),
                "pass the list that the count describes",
            ),
            _ => None,
        },
    )
}

fn null_entry(call: &Evidence<'_>) -> Option<Explanation> {
    // NVIDIA's driver blames the event rather than the wait list.
    let is_blamed = |list: &&List| {
        list.codes.1 == call.code
            || (list.pointer == "event_wait_list" && call.code == CL_INVALID_EVENT)
    };
    lists_of(call).filter(is_blamed).find_map(|list| {
        // SAFETY: the function reads `count` pointers from the list. They are not followed.
        let mut entries =
            unsafe { call.elements::<usize>(list.pointer, call.number(list.count)?) }?;
        let index = entries.position(|entry| entry == 0)?;
        found(
            format!("`{}[{index}]` is null", list.pointer),
            "fill every entry that the count covers",
        )
    })
}

fn no_room_for_results(call: &Evidence<'_>) -> Option<Explanation> {
    let mut from_room = call.parameters().skip_while(|parameter| parameter.name != "num_entries");
    let (room, list, count) = (from_room.next()?, from_room.next()?, from_room.next()?);
    match (room.value, list.value, count.value) {
        (0, 1.., _) => found(
            format!("`num_entries` is 0, but `{}` is not null", list.name),
            "pass the list's length, or null to ask only for the count",
        ),
        (_, 0, 0) => found(
            format!("`{}` and `{}` are both null", list.name, count.name),
            "ask for the list, the count, or both",
        ),
        _ => None,
    }
}

fn data_without_callback(call: &Evidence<'_>) -> Option<Explanation> {
    (call.is_null("pfn_notify") && !call.is_null("user_data")).then_some(())?;
    found("`user_data` is not null, but `pfn_notify` is", "pass a callback, or null as its data")
}
