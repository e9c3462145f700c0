//! Text from drivers and users, made safe to print.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// Prints as one line that cannot drive a terminal: control characters appear as escapes.
pub(crate) struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\t' => f.write_char(c),
            // Line separators, and the marks that reorder text.
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                write!(f, "{}", c.escape_unicode())
            }
            _ if c.is_control() => write!(f, "{}", c.escape_debug()),
            _ => f.write_char(c),
        })
    }
}

/// At most `limit` characters of `text`, and a count of what was left out.
pub(crate) fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}… ({} more bytes)", &text[..end], text.len() - end).into(),
        None => text.into(),
    }
}

/// Turns CRLF and lone CR into LF. Compilers count all three as one line end.
pub(crate) fn unify_line_ends(text: String) -> String {
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text,
    }
}

/// Unlike `to_string`, this survives a `Display` that returns an error.
pub(crate) fn format(arguments: fmt::Arguments<'_>) -> String {
    let mut text = String::new();
    let _ = text.write_fmt(arguments);
    text
}

/// "1 line", "2 lines".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
