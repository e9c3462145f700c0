//! What holds for the decoding of any file.

use super::{decode::decode, Source};
use crate::kernel_assert::HEADER;

pub(crate) fn check(bytes: &[u8]) {
    let read = |bytes: Vec<u8>| Source::checked("a.cl", bytes.len(), || decode(bytes)).ok();
    let Some(source) = read(bytes.to_vec()) else { return };
    let text = source.text.clone();
    assert!(text.ends_with('\n') && !text.contains(['\0', '\r']) && !text.starts_with('\u{feff}'));

    // Saved again in any way, it reads the same.
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    for saved in [
        text.replace('\n', "\r").into(),
        marked.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(read(saved).map(|source| source.text).as_ref(), Some(&text));
    }

    // The header arrives once, and each line keeps its number and its length.
    let program = source.with_asserts().program_text();
    let (before, after) = program.split_once(&format!("#line 1 \"assert.cl\"\n{HEADER}")).unwrap();
    let before = before.strip_prefix("#line 1 \"a.cl\"\n").unwrap_or(before);
    let after =
        after.strip_prefix(&format!("#line {} \"a.cl\"\n", before.lines().count() + 1)).unwrap();
    assert!(before.lines().chain(after.lines()).map(str::len).eq(text.lines().map(str::len)));
}
