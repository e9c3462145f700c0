//! Events that failed, and user events.

use super::{found, Evidence, Explanation, Rule};
use crate::query::Live;
use crate::status::Status;
use crate::sys::*;

pub(super) const RULES: &[Rule] = &[
    Rule(
        "clEnqueue* clWaitForEvents",
        &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST],
        failed_event,
    ),
    Rule("clSetUserEventStatus", &[CL_INVALID_VALUE], bad_user_status),
    Rule("clSetUserEventStatus", &[CL_INVALID_OPERATION], already_set),
];

/// The events that the call waits for, each with its place in the list.
pub(super) fn waited_for<'a>(
    call: &'a Evidence<'_>,
) -> impl Iterator<Item = (String, Live<cl_event>)> + 'a {
    let lists = [("num_events_in_wait_list", "event_wait_list"), ("num_events", "event_list")];
    let lists = lists.into_iter().filter_map(move |(count, list)| {
        // SAFETY: a function with these parameters reads that many events from the list.
        let events = unsafe { call.elements::<cl_event>(list, call.number(count)?) }?;
        Some(events.enumerate().map_while(move |(index, event)| {
            // SAFETY: it was passed as an event.
            Some((format!("`{list}[{index}]`"), unsafe { call.accepted(event) }?))
        }))
    });
    lists.flatten()
}

pub(super) fn status_of(event: Live<cl_event>) -> Option<cl_int> {
    event.value(CL_EVENT_COMMAND_EXECUTION_STATUS).ok()
}

pub(super) fn is_user_event(event: Live<cl_event>) -> bool {
    event.value(CL_EVENT_COMMAND_TYPE) == Ok(CL_COMMAND_USER)
}

fn failed_event(call: &Evidence<'_>) -> Option<Explanation> {
    waited_for(call).find_map(|(name, event)| {
        let status = status_of(event).filter(|&status| status < 0)?;
        if is_user_event(event) {
            return found(
                format!("{name} is a user event that was set to status {status}"),
                "the commands that wait for it fail too",
            );
        }
        // PoCL gives every failed command the status -1, which is not that code's meaning.
        let name_of_code = Status(status)
            .name()
            .filter(|_| status != -1)
            .map_or(String::new(), |code| format!(" ({code})"));
        found(
            format!("the command of {name} failed with status {status}{name_of_code}"),
            "look at that command, and at the events that it waited for",
        )
    })
}

fn bad_user_status(call: &Evidence<'_>) -> Option<Explanation> {
    let status = Some(call.number("execution_status")? as cl_int).filter(|&status| status > 0)?;
    found(
        format!("`execution_status` is {status}"),
        "pass CL_COMPLETE, or a negative number for a failure",
    )
}

fn already_set(call: &Evidence<'_>) -> Option<Explanation> {
    let status = status_of(call.handle("event")?).filter(|&status| status <= CL_COMPLETE)?;
    found(
        format!("the event's status was already set, to {status}"),
        "a user event ends once: create another",
    )
}
