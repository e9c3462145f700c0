//! What the macros expand to. None of it is API, and only the macros may call it: the `fail`
//! functions take on trust that they get the callee and the arguments of a call just made.

#![allow(missing_docs)]

use super::failure::{self, Failure};
use crate::assertion::AssertFailure;
use crate::error::{Error, Kind};
use crate::handler::hooks;
use crate::status::StatusCode;
use crate::text;
use std::fmt;
use std::mem::MaybeUninit;

#[cfg(feature = "trace")]
pub use super::trace::{observe, start};

pub type Message<'a> = Option<&'a fmt::Arguments<'a>>;

pub struct Site {
    pub expression: &'static str,
    /// The call succeeded, and the status is that of the wait which `CLCHECK_SYNC` added.
    pub waited: bool,
}

/// An argument's bytes. They may be padding, if the callee turns out not to be OpenCL's.
pub type Word = MaybeUninit<u64>;

#[rustfmt::skip]
type Words = (Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

const ZERO: Word = Word::new(0);

/// The optimiser splits a tuple into registers, so on success nothing is stored.
#[rustfmt::skip]
pub const NO_ARGUMENTS: Words =
    (ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO);

/// Passes an argument through, after it has been coerced to the parameter's type.
#[inline(always)]
pub fn keep<T>(word: &mut Word, argument: T) -> T {
    if let Some(spare) = size_of::<Word>().checked_sub(size_of::<T>()) {
        let offset = if cfg!(target_endian = "big") { spare } else { 0 };
        // SAFETY: the bytes fit the word at that offset, and a word may hold any bytes.
        unsafe {
            let low_bytes = word.as_mut_ptr().cast::<u8>().add(offset);
            low_bytes.copy_from_nonoverlapping((&raw const argument).cast(), size_of::<T>());
        }
    }
    argument
}

/// For `check!`.
pub mod fatal {
    use super::*;
    pub use value as status;

    #[inline(always)]
    pub fn value<T>(value: T) -> T {
        value
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    pub fn fail<F, S: StatusCode, T, const N: usize>(
        _: F,
        site: &Site,
        status: S,
        mut value: T,
        arguments: [Word; N],
        message: Message<'_>,
    ) -> T {
        hooks::dispatch(
            &Failure::new::<F, S, T>(site, status, &mut value, &arguments, message).into_error(),
        );
        value
    }
}

/// For `try_check!`.
pub mod result {
    use super::*;

    #[inline(always)]
    pub fn status<S>(_: S) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    pub fn value<T>(value: T) -> Result<T, Error> {
        Ok(value)
    }

    /// Inlined, so that the optimiser sees that the result is an `Err`.
    #[inline(always)]
    #[track_caller]
    pub fn fail<F, S: StatusCode, T, U, const N: usize>(
        callee: F,
        site: &Site,
        status: S,
        value: T,
        arguments: [Word; N],
        message: Message<'_>,
    ) -> Result<U, Error> {
        Err(error(callee, site, status, value, arguments, message))
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn error<F, S: StatusCode, T, const N: usize>(
        _: F,
        site: &Site,
        status: S,
        mut value: T,
        arguments: [Word; N],
        message: Message<'_>,
    ) -> Error {
        Failure::new::<F, S, T>(site, status, &mut value, &arguments, message).into_error()
    }
}

/// For `check_dtor!`.
pub mod dtor {
    use super::*;
    pub use value as status;

    #[inline(always)]
    pub fn value<T>(_: T) {}

    #[cold]
    #[inline(never)]
    #[track_caller]
    pub fn fail<F, S: StatusCode, T, const N: usize>(
        _: F,
        site: &Site,
        status: S,
        mut value: T,
        arguments: [Word; N],
        message: Message<'_>,
    ) {
        let failure = Failure::new::<F, S, T>(site, status, &mut value, &arguments, message);
        hooks::run_dtor_handler(|| failure.into_error());
    }
}

/// For `check_build!`.
pub mod build {
    use super::*;
    pub use fatal::status;

    /// # Safety
    /// `program` is a live program, or null.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub unsafe fn fail<S: StatusCode>(
        program: crate::sys::cl_program,
        site: &Site,
        status: S,
        mut value: S,
        _: [Word; 0],
        message: Message<'_>,
    ) -> S {
        let mut error =
            Failure::new::<(), S, S>(site, status, &mut value, &[], message).into_error();
        failure::diagnose_build(error.report_mut(), program, status.code());
        hooks::dispatch(&error);
        status
    }
}

#[inline]
#[track_caller]
pub fn assertion_error(taken: Result<Option<AssertFailure>, Error>) -> Option<Error> {
    match taken {
        Ok(failure) => Some(Error::new(Kind::Assertion(failure?))),
        Err(error) => Some(error),
    }
}

#[cold]
pub fn handle(mut error: Error, message: Message<'_>) {
    if let Some(message) = message {
        let own = error.report_mut().message.take().map_or(String::new(), |own| own + ": ");
        error.report_mut().message = Some(own + &text::format(*message));
    }
    hooks::dispatch(&error);
}

#[cold]
#[inline(never)]
#[track_caller]
pub fn give_up(message: fmt::Arguments<'_>) -> ! {
    let mut error = Error::new(Kind::Message);
    error.report_mut().message = Some(text::format(message));
    hooks::dispatch(&error);
    crate::handler::abort_with(format!(
        "aborting, because the handler returned from `fatal!`: {error}\n"
    ))
}
