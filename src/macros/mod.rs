//! The public macros. `expand` holds their inner rules, `private` what those expand to, and
//! `failure` the cold path behind them.

mod expand;
pub(crate) mod failure;
pub mod private;
#[cfg(feature = "trace")]
mod trace;

/// Checks a call, and gives a failure to the handler, which by default prints a report and
/// aborts. It checks in release builds too.
///
/// - `check!(call)` takes any expression whose type is a [`StatusCode`](crate::StatusCode), and
///   yields it.
/// - `check!(call(a, b, _))` passes a status variable in place of `_`, and yields the call's value.
/// - A format message may follow. It is evaluated only on failure.
///
/// Write the OpenCL call inside the macro: only then can the report use its arguments to say why
/// it failed. If a handler returns, so does `check!`, with the failing status or a null handle.
///
/// ```
/// use clcheck::{check, sys::*};
/// use std::ptr::null_mut;
/// # include!("../../tests/common/doc_setup.rs");
/// # fn main() { let Setup { context, queue, .. } = setup(); let step = 3;
///
/// unsafe {
///     let buffer = check!(clCreateBuffer(context, CL_MEM_READ_WRITE, 1024, null_mut(), _));
///     check!(clFinish(queue), "time step {step}");
///     check!(clReleaseMemObject(buffer));
/// }
/// # }
/// ```
#[macro_export]
macro_rules! check {
    ($($input:tt)+) => { $crate::__parse!(fatal [$($input)+] [] [] $($input)+) };
}

/// Like [`check!`], but yields a `Result`. It calls no handler and prints nothing.
///
/// The `Ok` value is `()`, or the call's value in the form with `_`.
///
/// ```
/// use clcheck::{sys::*, try_check, Error};
///
/// unsafe fn allocate(context: cl_context, bytes: usize) -> Result<cl_mem, Error> {
///     try_check!(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, std::ptr::null_mut(), _))
/// }
///
/// let error = unsafe { allocate(std::ptr::null_mut(), 64) }.unwrap_err();
/// assert_eq!(error.code(), Some(CL_INVALID_CONTEXT));
/// ```
#[macro_export]
macro_rules! try_check {
    ($($input:tt)+) => { $crate::__parse!(result [$($input)+] [] [] $($input)+) };
}

/// Checks a call in a destructor. A failure goes to the handler of
/// [`set_dtor_handler`](crate::set_dtor_handler), which by default prints one line. It never
/// panics or aborts of its own accord.
///
/// ```
/// use clcheck::{check_dtor, sys::*};
///
/// struct Buffer(cl_mem);
///
/// impl Drop for Buffer {
///     fn drop(&mut self) {
///         unsafe { check_dtor!(clReleaseMemObject(self.0)) }
///     }
/// }
///
/// drop(Buffer(std::ptr::null_mut())); // Prints a warning.
/// ```
#[macro_export]
macro_rules! check_dtor {
    ($($input:tt)+) => { $crate::__parse!(dtor [$($input)+] [] [] $($input)+) };
}

/// Checks the status of a build that was made apart from the check, and yields it. A failure
/// goes to the handler with the program's build logs. [`check!`] around the build call itself
/// attaches them too.
///
/// # Safety
/// It needs `unsafe`: `program` must be a live program, or null.
///
/// ```
/// use clcheck::{check_build, sys::*};
/// use std::ptr::{null, null_mut};
/// # include!("../../tests/common/doc_setup.rs");
/// # fn main() { let Setup { program, .. } = setup();
///
/// unsafe {
///     let status = clBuildProgram(program, 0, null(), null(), None, null_mut());
///     check_build!(status, program, "the solver's kernels");
/// }
/// # }
/// ```
#[macro_export]
macro_rules! check_build {
    ($status:expr, $program:expr $(, $($message:tt)*)?) => {
        $crate::__run!(
            build status [$status $(, $($message)*)?] [] __clcheck_value __clcheck_value
            { let __clcheck_program: $crate::sys::cl_program; }
            { ($status, __clcheck_program = $program).0 }
            __clcheck_program []
        )
    };
}

/// Waits for the queue, and gives a kernel's failed assertion to the handler. `asserts` is an
/// [`AssertBuffer`](crate::kernel_assert::AssertBuffer) or a reference to one. A failure to read
/// the record goes to the handler too.
///
/// # Safety
/// It needs `unsafe`, for the contract of [`AssertBuffer::take`](crate::kernel_assert::AssertBuffer::take).
///
/// ```
/// use clcheck::{check_asserts, kernel_assert::AssertBuffer};
/// # include!("../../tests/common/doc_setup.rs");
/// # fn main() -> Result<(), clcheck::Error> { let Setup { context, queue, .. } = setup(); let step = 3;
///
/// unsafe {
///     let asserts = AssertBuffer::new(context)?;
///     // Bind it to kernels and launch them, then:
///     check_asserts!(asserts, queue, "time step {step}");
/// }
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! check_asserts {
    ($asserts:expr, $queue:expr $(, $($($message:tt)+)?)?) => {
        if let ::core::option::Option::Some(__clcheck_error) = $crate::__private::assertion_error(
            $crate::kernel_assert::AssertBuffer::take(&$asserts, $queue),
        ) {
            $crate::__private::handle(
                __clcheck_error,
                ::core::option::Option::None
                    $($(.or(::core::option::Option::Some(&::core::format_args!($($message)+))))?)?,
            )
        }
    };
}

/// Gives a failure of your own to the handler, and aborts if the handler returns.
///
/// ```should_panic
/// # clcheck::set_handler(clcheck::handler::panic);
/// let devices = 0;
/// if devices < 2 {
///     clcheck::fatal!("two devices are needed, but there are {devices}");
/// }
/// ```
#[macro_export]
macro_rules! fatal {
    () => { $crate::fatal!("fatal error") };
    ($($message:tt)+) => { $crate::__private::give_up(::core::format_args!($($message)+)) };
}
