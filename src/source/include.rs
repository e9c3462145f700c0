//! Finds the `#include "assert.cl"` lines of a source.

use std::ops::Range;

pub(super) struct Include {
    /// Where its line starts, and that line's number.
    pub line_start: usize,
    pub line: usize,
    /// The directive, without a comment that follows it.
    pub directive: Range<usize>,
    /// It lies within an `#if` other than the file's include guard.
    pub conditional: bool,
}

/// `text` has LF line ends.
pub(super) fn find(text: &str) -> Vec<Include> {
    let mut includes = Vec::new();
    let (mut line_start, mut state) = (0, State::Code);
    // For each open `#if`, whether it is the guard.
    let mut open: Vec<bool> = Vec::new();
    let mut directives = 0;
    let mut guard = None;
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let directive = line.trim_start().strip_prefix('#').filter(|_| state == State::Code);
        directives += usize::from(directive.is_some());
        let name_after =
            |keyword| directive?.trim_start().strip_prefix(keyword)?.split_whitespace().next();
        match directives {
            1 => guard = guard.or(name_after("ifndef")),
            2 if guard.is_some() && guard == name_after("define") => open = vec![true],
            _ => {}
        }
        match directive.map(str::trim_start) {
            Some(words) if words.starts_with("if") => open.push(false),
            Some(words) if words.starts_with("endif") => drop(open.pop()),
            Some(words) => includes.extend(after_include(words).map(|rest| Include {
                line_start,
                line: index + 1,
                directive: line_start..line_start + line.len() - rest.len(),
                conditional: open.last() == Some(&false),
            })),
            None => {}
        }
        state = state.after(line);
        line_start += line.len();
    }
    includes
}

fn after_include(words: &str) -> Option<&str> {
    let name = words.strip_prefix("include")?.trim_start();
    name.strip_prefix("\"assert.cl\"").or_else(|| name.strip_prefix("<assert.cl>"))
}

/// What a line starts in.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Code,
    /// The line before ended with a backslash.
    Continuation,
    Comment,
}

impl State {
    fn after(self, line: &str) -> State {
        let (mut in_comment, mut quote) = (self == State::Comment, None);
        let mut bytes = line.bytes().peekable();
        while let Some(byte) = bytes.next() {
            match (byte, quote) {
                (b'*', _) if in_comment => in_comment = bytes.next_if_eq(&b'/').is_none(),
                _ if in_comment => {}
                (b'\\', Some(_)) => drop(bytes.next()),
                (_, Some(open)) => quote = quote.filter(|_| byte != open),
                (b'"' | b'\'', None) => quote = Some(byte),
                (b'/', None) if bytes.peek() == Some(&b'/') => break,
                (b'/', None) => in_comment = bytes.next_if_eq(&b'*').is_some(),
                _ => {}
            }
        }
        match (in_comment, line.ends_with("\\\n")) {
            (true, _) => State::Comment,
            (false, true) => State::Continuation,
            (false, false) => State::Code,
        }
    }
}
