//! From the bytes of a file, as an editor saved them, to text that every compiler takes.

use crate::text::unify_line_ends;

/// Guesses nothing: a byte-order mark names the encoding, or else the bytes are valid UTF-8, or
/// else they are Latin-1.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, String> {
    match &bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            Err("it is UTF-32; save it as UTF-8".into())
        }
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes).or_else(|error| {
            let bytes = error.as_bytes();
            if bytes.starts_with("\u{feff}".as_bytes()) {
                let line =
                    last_line(&String::from_utf8_lossy(&bytes[..error.utf8_error().valid_up_to()]));
                return Err(format!(
                    "it has a UTF-8 byte-order mark, but line {line} is not UTF-8"
                ));
            }
            Ok(bytes.iter().copied().map(char::from).collect())
        }),
    }
}

/// No byte-order mark, LF line ends, and a final one.
pub(super) fn normalise(mut text: String) -> Result<String, String> {
    // Drivers silently stop reading at a NUL.
    if let Some(position) = text.find('\0') {
        let line = last_line(&text[..position]);
        return Err(format!(
            "line {line} holds a NUL byte; the text may be binary, or UTF-16 \
             without a byte-order mark"
        ));
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    let mut text = unify_line_ends(text);
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let mut text = String::new();
    for c in char::decode_utf16(bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]))) {
        text.push(c.map_err(|_| format!("line {} is not valid UTF-16", last_line(&text)))?);
    }
    match bytes.len() % 2 {
        0 => Ok(text),
        _ => Err("it is UTF-16, but ends in the middle of a character".into()),
    }
}

/// The number of the line on which `text` ends.
fn last_line(text: &str) -> usize {
    1 + text.matches(['\r', '\n']).count() - text.matches("\r\n").count()
}
