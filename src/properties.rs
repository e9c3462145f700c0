//! Properties of the three things that the crate parses. Each takes any bytes, and panics if
//! the property fails. The tests here feed them seeded input, and fuzz/ feeds them a fuzzer's.

use crate::assertion::{empty_record, AssertFailure};
use crate::error::{Error, Kind};

/// See `source::properties`.
pub fn source(bytes: &[u8]) {
    crate::source::properties::check(bytes);
}

/// See `build_log::properties`.
pub fn log(bytes: &[u8]) {
    crate::build_log::properties::check(bytes);
}

/// Each five bytes are a wild store into the record: an index and a value.
pub fn record(bytes: &[u8]) {
    let mut record = empty_record();
    for store in bytes.chunks_exact(5) {
        record[usize::from(store[0]) % record.len()] =
            u32::from_le_bytes([store[1], store[2], store[3], store[4]]);
    }
    let Ok(Some(failure)) = AssertFailure::decode(&record) else { return };
    assert!((1..=1 << 31).contains(&failure.count()));
    assert!([failure.file(), failure.expression()].iter().all(|text| text.chars().count() <= 257));
    let error = Error::new(Kind::Assertion(failure));
    assert!(!error.to_string().contains(|c: char| c != '\t' && c.is_control()));
    assert!(format!("{error:#}").lines().count() <= 8);
}

#[cfg(test)]
#[path = "../tests/common/random.rs"]
mod random;

#[cfg(test)]
mod tests {
    use super::random::Random;

    /// Inputs made of `pieces`, with a random byte here and there.
    fn run(property: fn(&[u8]), pieces: &[&[u8]]) {
        let mut random = Random(0xC1C4EC);
        for _ in 0..3000 {
            let mut input = Vec::new();
            for _ in 0..random.below(30) {
                match random.below(20) {
                    0 => input.push(random.below(256) as u8),
                    _ => input.extend(random.pick(pieces)),
                }
            }
            property(&input);
        }
    }

    #[test]
    fn source_decoding() {
        let marks: [&[u8]; 4] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF", b"\xE9"];
        let words = [
            "\n",
            "\r",
            "\r\n",
            "\\\n",
            "é",
            "\"",
            "/*",
            "*/",
            "//",
            "\n#if 0",
            "\n#endif",
            "\n#include \"assert.cl\"",
        ];
        run(super::source, &[&marks[..], &words.map(str::as_bytes)].concat());
    }

    #[test]
    fn log_locations() {
        let words = [
            "\n",
            "\n",
            "\0",
            "\t",
            "é",
            "\x1b",
            "^",
            "int x",
            "\n#line 2 \"a.cl\"\n",
            "\n#line 18446744073709551615\n",
            "\na.cl:2:3: error: ",
            "\ninput.cl:1:2: ",
            "\nerror: 1:1:1: ",
            "\n<kernel>:0:0:",
            ":2:1:",
            " <Spelling=",
        ];
        run(super::log, &words.map(str::as_bytes));
    }

    #[test]
    fn assertion_records() {
        // The state, the count, the flags, the light record, and the two texts and their lengths.
        let stores: [&[u8]; 10] = [
            b"\x04\x02\0\0\0",
            b"\x04\x06\0\0\0",
            b"\x05\xFF\xFF\xFF\xFF",
            b"\x07\x03\0\0\0",
            b"\x03\xFF\xFF\xFF\xFF",
            b"\x11\xFF\xFF\xFF\xFF",
            b"\x11\x04\0\0\0",
            b"\x12\n\x1b\xC3\n",
            b"\x52\x01\x01\0\0",
            b"\x53\xA9\n\n\n",
        ];
        run(super::record, &stores);
    }
}
