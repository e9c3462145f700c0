//! Prints build logs, with each location in the user's own terms and its line beneath it.

use super::locate::{Diagnostic, Place, SourceMap};
use super::{BuildLog, LOG_LIMIT, TOTAL_LIMIT};
use crate::query::Refusal;
use crate::sys::{CL_BUILD_ERROR, CL_BUILD_NONE, CL_BUILD_SUCCESS};
use crate::text::{clip, counted, Printable};
use std::fmt::{self, Write};

/// How many characters of a source line are shown on each side of the column.
const CONTEXT: usize = 80;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// What fits a report: 4 devices, 20 entries each, 500 characters an entry.
    Start,
    Whole,
}

impl Extent {
    fn limit(self, in_a_report: usize) -> usize {
        match self {
            Extent::Start => in_a_report,
            Extent::Whole => usize::MAX,
        }
    }
}

/// The devices on which the build failed come first. Each line has a newline before it.
pub(crate) fn write_logs(out: &mut dyn Write, logs: &[BuildLog], extent: Extent) -> fmt::Result {
    let Some(first) = logs.first() else { return Ok(()) };
    let map = SourceMap::new(&first.source);
    let mut room = extent.limit(4);
    for failed in [true, false] {
        for log in logs {
            if room > 0 && (log.status == CL_BUILD_ERROR) == failed {
                write_log(out, log, &map, extent)?;
                room -= 1;
            }
        }
    }
    let others = logs.len().saturating_sub(extent.limit(4));
    if others > 0 {
        write!(
            out,
            "\n… and the logs of {}; `build_logs()` has them",
            counted(others, "more device")
        )?;
    }
    Ok(())
}

fn write_log(
    out: &mut dyn Write,
    log: &BuildLog,
    map: &SourceMap<'_>,
    extent: Extent,
) -> fmt::Result {
    write!(out, "\nbuild log of `{}` (", Printable(&log.device_name))?;
    match log.status {
        CL_BUILD_SUCCESS => out.write_str("built, ")?,
        CL_BUILD_NONE => out.write_str("not built, ")?,
        _ => {}
    }
    match log.options.trim() {
        "" => out.write_str("no options):")?,
        options => write!(out, "options: {}):", Printable(&clip(options, extent.limit(500))))?,
    }
    match &log.text {
        Ok(text) if text.trim().is_empty() => out.write_str("\n    the log is empty"),
        Ok(text) => write_entries(out, text.trim_end(), &log.device_name, map, extent),
        // PoCL refuses the query, where the specification asks for an empty text.
        Err(Refusal::Failed(status)) if log.status == CL_BUILD_NONE => {
            write!(
                out,
                "\n    the log is empty, or not to be had: asking for it failed with {status}"
            )
        }
        Err(Refusal::Failed(status)) => {
            write!(out, "\n    left out: asking for the log failed with {status}")
        }
        Err(Refusal::TooLarge(size)) => write!(
            out,
            "\n    left out: the log has {size} bytes, more than the memory at hand or the limit \
             ({} MiB a log, {} MiB in all)",
            LOG_LIMIT >> 20,
            TOTAL_LIMIT >> 20
        ),
    }
}

fn write_entries(
    out: &mut dyn Write,
    log: &str,
    device: &str,
    map: &SourceMap<'_>,
    extent: Extent,
) -> fmt::Result {
    let is_error = |entry: &str| entry.starts_with("error: ") || entry.contains(" error: ");
    let write_entry = |out: &mut dyn Write, entry: &str| {
        let entry = clip(entry.trim_end(), extent.limit(5000));
        let Some(Diagnostic { place, message }) = map.diagnostic(&entry, device) else {
            return write!(out, "\n    {}", Printable(&clip(&entry, extent.limit(500))))
                .map(|()| false);
        };
        let message = clip(&message, extent.limit(500));
        write!(
            out,
            "\n    {}:{}:{}: {}",
            Printable(place.file),
            place.line,
            place.column,
            Printable(&message)
        )?;
        write_source_line(out, &place).map(|()| true)
    };

    let (mut rest, mut error_shown) = (log, false);
    for _ in 0..extent.limit(20) {
        rest = rest.trim_start_matches(['\n', '\r']);
        if rest.is_empty() {
            return Ok(());
        }
        let (entry, after) = first_line(rest);
        error_shown |= is_error(entry);
        rest = if write_entry(out, entry)? { without_echo(after) } else { after };
    }
    if rest.is_empty() {
        return Ok(());
    }
    let lines = counted(rest.lines().count(), "more line");
    write!(
        out,
        "\n    … {lines} ({} bytes) left out; `build_logs()` has the whole log",
        rest.len()
    )?;
    if let Some(entry) = rest.lines().find(|entry| !error_shown && is_error(entry)) {
        out.write_str("\n    the first error among them:")?;
        write_entry(out, entry)?;
    }
    Ok(())
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Skips the source line, the caret and the indented hint that some drivers print beneath an entry.
fn without_echo(text: &str) -> &str {
    let (caret, rest) = first_line(first_line(text).1);
    let is_caret =
        caret.contains('^') && caret.chars().all(|c| c.is_whitespace() || "^~|".contains(c));
    match (is_caret, rest.starts_with(' ')) {
        (true, true) => first_line(rest).1,
        (true, false) => rest,
        (false, _) => text,
    }
}

fn write_source_line(out: &mut dyn Write, place: &Place<'_>) -> fmt::Result {
    let skipped = (place.column - 1).saturating_sub(CONTEXT);
    let mut chars = place.text.chars().skip(skipped);
    let before: String = chars.by_ref().take(place.column - 1 - skipped).collect();
    let after: String = chars.by_ref().take(CONTEXT).collect();
    let mark = |is_cut| if is_cut { "…" } else { "" };
    let before = format!("{}{}", mark(skipped > 0), Printable(&before));
    let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    let number = format!("{:>5}", place.line);
    write!(out, "\n    {number} | {before}{}{}", Printable(&after), mark(chars.next().is_some()))?;
    write!(out, "\n    {} | {indent}^", " ".repeat(number.len()))
}
