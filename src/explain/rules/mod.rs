//! The rules that find a cause, one file for each family of calls.
//!
//! A rule names the functions and the codes that it speaks for, and returns a cause only once it
//! has verified it. The first rule that answers wins. A rule reaches handles through
//! [`Call::handle`], which withholds those that the status calls invalid.

mod arguments;
mod buffers;
mod builds;
mod discovery;
mod events;
mod handles;
mod images;
mod kernels;
mod late;
mod launch;
mod lists;
mod queries;
mod transfers;
mod words;

use super::Explanation;
use crate::build_log::BuildLog;
use crate::call::Call;
use crate::query::Live;
use crate::sys::*;

const FAMILIES: &[&[Rule]] = &[
    handles::RULES,
    lists::RULES,
    discovery::RULES,
    builds::RULES,
    kernels::RULES,
    launch::RULES,
    arguments::RULES,
    buffers::RULES,
    transfers::RULES,
    images::RULES,
    events::RULES,
    queries::RULES,
    // Last: it holds only what is left when nothing in the call itself is wrong.
    late::RULES,
];

/// The functions, as names or as prefixes that end in `*`; the codes, or none for all; the check.
struct Rule(&'static str, &'static [cl_int], fn(&Evidence<'_>) -> Option<Explanation>);

struct Evidence<'a> {
    call: &'a Call<'a>,
    logs: &'a [BuildLog],
}

pub(crate) fn explain(call: &Call<'_>, logs: &[BuildLog]) -> Option<Explanation> {
    let applies = |Rule(functions, codes, _): &&Rule| {
        (codes.is_empty() || codes.contains(&call.code)) && names(functions, call.function)
    };
    FAMILIES
        .iter()
        .copied()
        .flatten()
        .filter(applies)
        .find_map(|rule| rule.2(&Evidence { call, logs }))
}

fn names(functions: &str, function: &str) -> bool {
    functions.split_whitespace().any(|name| {
        name.strip_suffix('*').map_or(name == function, |prefix| function.starts_with(prefix))
    })
}

fn found(cause: impl Into<String>, help: impl Into<String>) -> Option<Explanation> {
    Some(Explanation::new(cause, help))
}

impl<'a> std::ops::Deref for Evidence<'a> {
    type Target = Call<'a>;

    fn deref(&self) -> &Call<'a> {
        self.call
    }
}

impl Evidence<'_> {
    fn is_null(&self, name: &str) -> bool {
        self.number(name) == Some(0)
    }

    fn kernel(&self) -> Option<Live<cl_kernel>> {
        self.handle("kernel")
    }

    fn memory(&self, name: &str) -> Option<Live<cl_mem>> {
        self.handle(name)
    }

    fn context(&self) -> Option<Live<cl_context>> {
        self.handle("context")
    }

    /// The device of the call's queue.
    fn device(&self) -> Option<Live<cl_device_id>> {
        self.handle::<_cl_command_queue>("command_queue")?.device()
    }

    /// An `origin` or a `region`. Sums and products of two of these cannot overflow.
    fn triple(&self, name: &str) -> Option<[u128; 3]> {
        let is_triple = self.function.starts_with("clEnqueue")
            && (name == "region" || name.ends_with("origin"));
        // SAFETY: the enqueue functions take three `size_t` in the parameters with these names.
        let triple = unsafe { self.elements::<[usize; 3]>(name, is_triple.into()) }?.next()?;
        Some(triple.map(|part| part as u128))
    }
}
