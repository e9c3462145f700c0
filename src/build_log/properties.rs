//! What holds for the printing of any log against any source.

use super::{locate::SourceMap, write_logs, BuildLog, Extent};
use crate::text::unify_line_ends;

/// The source and the log are separated by the first NUL.
pub(crate) fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (source, log) = text.split_once('\0').unwrap_or((&text, &text));
    let source = unify_line_ends(source.into());
    let map = SourceMap::new(&source);
    for device in ["Oclgrind", "other"] {
        for found in log.lines().filter_map(|entry| map.diagnostic(entry, device)) {
            assert!(source.split('\n').any(|line| line == found.place.text));
            assert!((1..=found.place.text.chars().count() + 1).contains(&found.place.column));
        }
        let logs = [BuildLog {
            device_name: device.into(),
            status: 0,
            options: log.into(),
            text: Ok(log.into()),
            source: source.clone().into(),
        }];
        for extent in [Extent::Start, Extent::Whole] {
            let mut printed = String::new();
            write_logs(&mut printed, &logs, extent).unwrap();
            assert!(printed.chars().all(|c| matches!(c, '\n' | '\t') || !c.is_control()));
            assert!(printed.lines().skip(2).all(|line| line.starts_with("    ")));
            assert!(extent == Extent::Whole || printed.lines().count() < 70);
        }
    }

    // Each driver's way to name a line of a `Source` leads to that line.
    let named = format!("#line 1 \"a.cl\"\n{}\n", source.replace('#', ""));
    let map = SourceMap::new(&named);
    for (index, line) in named.lines().enumerate().skip(1).take(20) {
        let entries = [
            (format!("error: a.cl:{index}:1: text"), "PoCL"),
            (format!("a.cl:{index}:1: error: text"), "Intel"),
            (format!("input.cl:{}:1: error: text", index + 1), "Oclgrind"),
            (format!("<kernel>:{}:1: error: text", index + 1), "NVIDIA"),
        ];
        for (entry, device) in entries {
            let found = map.diagnostic(&entry, device).unwrap();
            assert_eq!(
                (found.place.file, found.place.line, found.place.text, &*found.message),
                ("a.cl", index, line, "error: text")
            );
        }
    }
}
