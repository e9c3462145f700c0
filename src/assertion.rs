//! A kernel's failed assertion, decoded from its record.

use crate::text::Printable;
use std::fmt;

// The record, in 32-bit words. src/kernel_assert/assert.cl has the same layout.
const LIGHT: usize = 2;
const STATE: usize = 4;
const COUNT: usize = 5;
const LINE: usize = 6;
const FLAGS: usize = 7;
const INTEGER: usize = 8;
const ID: usize = 10;
const FLOAT: usize = 16;
const TEXT: usize = 17;
const FILE: usize = 82;
const WORDS: usize = 148;

const TEXT_BYTES: usize = 256;
const COUNT_CEILING: u32 = 1 << 31;
const HAS_INTEGER: u32 = 1;
const HAS_FLOAT: u32 = 2;

/// No assertion writes these words, so a change to one shows a wild store.
const GUARDS: [(usize, u32); 3] = [(0, 0x6B63_6C63), (1, 0x7472_7361), (WORDS - 1, 0x646E_6521)];

pub(crate) type Record = [u32; WORDS];

pub(crate) fn empty_record() -> Record {
    let mut record = [0; WORDS];
    for (index, guard) in GUARDS {
        record[index] = guard;
    }
    record
}

/// The record holds what no assertion writes.
#[derive(Debug, PartialEq)]
pub(crate) struct Overwritten;

/// An assertion that failed in a kernel. All its fields come from one work-item.
///
/// With `ASSERT_LIGHT` only [`line`](Self::line) and [`global_id`](Self::global_id) are
/// recorded; the texts are empty, the values zero, and the count one.
///
/// ```
/// # include!("../tests/common/doc_setup.rs");
/// # fn main() { let failure = failed_assertion();
/// // After `assert_n_x(i < 3, i, 0.5f)` on line 3 of k.cl, with four work-items:
/// assert_eq!(failure.to_string(), "assertion `i < 3` failed in work-item (3, 0, 0) at k.cl:3");
/// # }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AssertFailure {
    file: String,
    line: u32,
    expression: String,
    global_id: [u64; 3],
    integer: Option<i64>,
    float: Option<f32>,
    count: u32,
    light: bool,
    /// With `light`: the line or an id did not fit.
    cut: bool,
}

impl AssertFailure {
    /// The kernel's file. Of more than 256 bytes, `…` and the end.
    ///
    /// ```
    /// # include!("../tests/common/doc_setup.rs");
    /// # fn main() { let failure = failed_assertion();
    /// assert_eq!(failure.file(), "k.cl");
    /// # }
    /// ```
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The assertion's line.
    ///
    /// ```
    /// # include!("../tests/common/doc_setup.rs");
    /// # fn main() { let failure = failed_assertion();
    /// assert_eq!(failure.line(), 3);
    /// # }
    /// ```
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The test, as it was written. Of more than 256 bytes, the start and `…`.
    ///
    /// ```
    /// # include!("../tests/common/doc_setup.rs");
    /// # fn main() { let failure = failed_assertion();
    /// assert_eq!(failure.expression(), "i < 3");
    /// # }
    /// ```
    pub fn expression(&self) -> &str {
        &self.expression
    }

    /// The failing work-item's `get_global_id` in each dimension.
    ///
    /// ```
    /// # include!("../tests/common/doc_setup.rs");
    /// # fn main() { let failure = failed_assertion();
    /// assert_eq!(failure.global_id(), [3, 0, 0]);
    /// # }
    /// ```
    pub fn global_id(&self) -> [u64; 3] {
        self.global_id
    }

    /// The integer that an `_n` form was given, or else zero.
    ///
    /// ```
    /// # include!("../tests/common/doc_setup.rs");
    /// # fn main() { let failure = failed_assertion();
    /// assert_eq!(failure.int_value(), 3);
    /// # }
    /// ```
    pub fn int_value(&self) -> i64 {
        self.integer.unwrap_or_default()
    }

    /// The float that an `_x` form was given, or else zero.
    ///
    /// ```
    /// # include!("../tests/common/doc_setup.rs");
    /// # fn main() { let failure = failed_assertion();
    /// assert_eq!(failure.float_value(), 0.5);
    /// # }
    /// ```
    pub fn float_value(&self) -> f32 {
        self.float.unwrap_or_default()
    }

    /// How often any assertion failed since the record was cleared. It is exact up to
    /// 2<sup>31</sup>, and stays there.
    ///
    /// ```
    /// # include!("../tests/common/doc_setup.rs");
    /// # fn main() { let failure = failed_assertion();
    /// assert_eq!(failure.count(), 1);
    /// # }
    /// ```
    pub fn count(&self) -> u64 {
        self.count.into()
    }

    pub(crate) fn decode(record: &Record) -> Result<Option<AssertFailure>, Overwritten> {
        if GUARDS.iter().any(|&(index, guard)| record[index] != guard) {
            return Err(Overwritten);
        }
        match record[STATE] {
            0 => return Self::decode_light(record),
            // Full, with or without the bit that means nothing.
            2 | 6 if record[FLAGS] < 8 => {}
            _ => return Err(Overwritten),
        }
        let wide = |index: usize| u64::from(record[index + 1]) << 32 | u64::from(record[index]);
        Ok(Some(AssertFailure {
            file: text(record, FILE, |end| format!("…{}", end.trim_start_matches('\u{fffd}'))),
            line: record[LINE],
            expression: text(record, TEXT, |start| {
                format!("{}…", start.trim_end_matches('\u{fffd}'))
            }),
            global_id: [wide(ID), wide(ID + 2), wide(ID + 4)],
            integer: (record[FLAGS] & HAS_INTEGER != 0).then(|| wide(INTEGER) as i64),
            float: (record[FLAGS] & HAS_FLOAT != 0).then(|| f32::from_bits(record[FLOAT])),
            // Another work-group's `assert_reset` can clear the count of a failure that stays.
            count: record[COUNT].clamp(1, COUNT_CEILING),
            ..Default::default()
        }))
    }

    fn decode_light(record: &Record) -> Result<Option<AssertFailure>, Overwritten> {
        let (first, second) = (u64::from(record[LIGHT]), u64::from(record[LIGHT + 1]));
        let packed =
            if cfg!(target_endian = "big") { first << 32 | second } else { second << 32 | first };
        let dimensions = match packed >> 42 & 3 {
            0 if packed == 0 => return Ok(None),
            0 => return Err(Overwritten),
            dimensions => dimensions,
        };
        let (bits, line) = (42 / dimensions, (packed >> 45) as u32);
        let largest = (1 << bits) - 1;
        let global_id =
            [0, 1, 2]
                .map(|axis| if axis < dimensions { packed >> (axis * bits) & largest } else { 0 });
        let cut = line == 0x7_FFFF || packed >> 44 & 1 != 0;
        Ok(Some(AssertFailure {
            line,
            global_id,
            count: 1,
            light: true,
            cut,
            ..Default::default()
        }))
    }

    pub(crate) fn headline(&self) -> String {
        match self.light {
            true => "an assertion failed in a kernel".into(),
            false => format!("assertion `{}` failed in a kernel", self.expression),
        }
    }

    /// The labelled lines of a report.
    pub(crate) fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![("at", self.place()), ("in", self.work_item())];
        rows.extend(self.integer.map(|value| ("integer", value.to_string())));
        rows.extend(self.float.map(|value| ("float", format!("{value:?}"))));
        rows.push(match self.count {
            _ if self.light => {
                ("note", "ASSERT_LIGHT records only this; build without it for the rest".into())
            }
            1 => ("count", "this was the only failure".into()),
            COUNT_CEILING => ("count", format!("{COUNT_CEILING} failures or more")),
            count => ("count", format!("{count} failures in all")),
        });
        if self.cut {
            rows.push((
                "note",
                "the line or an id did not fit the record, and is larger than shown".into(),
            ));
        }
        rows
    }

    fn place(&self) -> String {
        match self.light {
            true => format!("line {}", self.line),
            false => format!("{}:{}", self.file, self.line),
        }
    }

    fn work_item(&self) -> String {
        let [x, y, z] = self.global_id;
        format!("work-item ({x}, {y}, {z})")
    }
}

impl fmt::Display for AssertFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.light {
            true => f.write_str("an assertion")?,
            false => write!(f, "assertion `{}`", Printable(&self.expression))?,
        }
        write!(f, " failed in {} at {}", self.work_item(), Printable(&self.place()))
    }
}

/// The text whose length is at `index`. `mark_cut` also drops half a character at the cut.
fn text(record: &Record, index: usize, mark_cut: fn(&str) -> String) -> String {
    let length = record[index] as usize;
    let bytes = record[index + 1..].iter().flat_map(|word| word.to_le_bytes());
    let kept: Vec<u8> = bytes.take(length.min(TEXT_BYTES)).collect();
    let kept = String::from_utf8_lossy(&kept);
    if length > TEXT_BYTES {
        mark_cut(&kept)
    } else {
        kept.into_owned()
    }
}
