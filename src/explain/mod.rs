//! Says why a call failed.

mod library;
#[cfg(feature = "explain")]
mod rules;

pub(crate) use library::{unavailable, vain_call_note};
#[cfg(feature = "explain")]
pub(crate) use rules::explain;

/// What `ASSERT_DECLARE_PARAMS` calls the parameter that it adds to a kernel.
pub(crate) const ASSERT_PARAMETER: &str = "clcheck_assert_record";

/// A verified cause, and what to do about it.
pub(crate) struct Explanation {
    pub cause: String,
    pub help: String,
}

impl Explanation {
    pub fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Explanation { cause: cause.into(), help: help.into() }
    }
}
