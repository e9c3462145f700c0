//! A backtrace without the frames of this crate and of the runtime.

use crate::text::Printable;
use std::backtrace::{Backtrace, BacktraceStatus};

struct Frame<'a> {
    symbol: &'a str,
    place: Option<&'a str>,
}

pub(super) fn from_users_frame() -> String {
    let backtrace = Backtrace::force_capture();
    if backtrace.status() != BacktraceStatus::Captured {
        return "no stack backtrace is available on this platform\n".into();
    }
    // std offers the frames only as text.
    let text = backtrace.to_string();
    let mut shown = String::from("stack backtrace:\n");
    for (index, frame) in users_frames(&parse(&text)).iter().enumerate() {
        shown += &format!("{index:>4}: {}\n", Printable(frame.symbol));
        if let Some(place) = frame.place {
            shown += &format!("             {}\n", Printable(place));
        }
    }
    shown
}

fn parse(text: &str) -> Vec<Frame<'_>> {
    let mut frames: Vec<Frame<'_>> = Vec::new();
    for line in text.lines().map(str::trim) {
        match (line.split_once(": "), frames.last_mut()) {
            (Some((index, symbol)), _) if index.parse::<usize>().is_ok() => {
                frames.push(Frame { symbol, place: None })
            }
            (_, Some(frame)) if line.starts_with("at ") => frame.place = Some(line),
            _ => frames.push(Frame { symbol: line, place: None }),
        }
    }
    frames
}

fn users_frames<'a>(frames: &'a [Frame<'a>]) -> &'a [Frame<'a>] {
    let starts_with =
        |frame: &Frame<'_>, path| frame.symbol.trim_start_matches('<').starts_with(path);
    // Handlers, the user's too, lie above the frame that dispatched to them.
    let dispatch =
        frames.iter().position(|frame| starts_with(frame, "clcheck::handler::hooks::dispatch"));
    let mut start = dispatch
        .or_else(|| frames.iter().position(|frame| starts_with(frame, "clcheck::")))
        .unwrap_or(0);
    while frames
        .get(start)
        .is_some_and(|frame| starts_with(frame, "clcheck::") || is_our_inlined(frame))
    {
        start += 1;
    }
    let frames = &frames[start..];
    let runtime =
        frames.iter().position(|frame| frame.symbol.contains("__rust_begin_short_backtrace"));
    &frames[..runtime.unwrap_or(frames.len())]
}

/// With line tables as the only debug information, an inlined frame has no path in its name.
fn is_our_inlined(frame: &Frame<'_>) -> bool {
    let our_source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/");
    frame.place.is_some_and(|place| place.contains(our_source))
}
