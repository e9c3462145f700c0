//! Assertions inside kernels, reported on the host.
//!
//! A kernel ends its parameters with `ASSERT_DECLARE_PARAMS` and uses `assert(test)` or one of its
//! relatives. The host binds an [`AssertBuffer`] to it, and asks for failures with
//! [`check_asserts!`](crate::check_asserts). docs/kernel-assertions.md lists all the macros.
//!
//! ```
//! use clcheck::{check, kernel_assert::AssertBuffer, sys::*, Source};
//! use std::ptr::{null, null_mut};
//! # include!("../../tests/common/doc_setup.rs");
//! # fn main() -> Result<(), Box<dyn std::error::Error>> { let Setup { context, queue, .. } = setup();
//!
//! let text = "kernel void k(ASSERT_DECLARE_UNIQUE_PARAMS) { assert(get_global_id(0) != 5); }";
//! unsafe {
//!     let program = Source::new("k.cl", text)?.with_asserts().create_program(context)?;
//!     check!(clBuildProgram(program, 0, null(), c"-cl-kernel-arg-info".as_ptr(), None, null_mut()));
//!     let kernel = check!(clCreateKernel(program, c"k".as_ptr(), _));
//!
//!     let asserts = AssertBuffer::new(context)?;
//!     asserts.bind(kernel)?;
//!     check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &8, null(), 0, null(), null_mut()));
//!     assert_eq!(asserts.take(queue)?.unwrap().global_id(), [5, 0, 0]);
//! }
//! # Ok(()) }
//! ```

pub use crate::assertion::AssertFailure;

use crate::assertion::{empty_record, Overwritten, Record};
use crate::error::{Error, Kind};
use crate::explain::{Explanation, ASSERT_PARAMETER};
use crate::handler::hooks;
use crate::macros::failure::own_call_error;
use crate::query::Live;
use crate::status::Status;
use crate::sys::*;
use std::ptr::{null, null_mut};

/// The text of `assert.cl`, for an include folder of your own.
/// [`Source::with_asserts`](crate::Source::with_asserts) needs no file.
///
/// ```
/// assert!(clcheck::kernel_assert::HEADER.contains("#define assert("));
/// ```
pub const HEADER: &str = include_str!("assert.cl");

/// The device memory in which kernels record a failed assertion. It is released on drop.
///
/// Any number of kernels can share one. See the [module's example](self).
///
/// ```
/// # include!("../../tests/common/doc_setup.rs");
/// # fn main() -> Result<(), clcheck::Error> { let context = setup().context;
/// let asserts = unsafe { clcheck::kernel_assert::AssertBuffer::new(context) }?;
/// drop(asserts);
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct AssertBuffer {
    buffer: cl_mem,
}

// SAFETY: OpenCL's memory objects may be used and released from any thread.
unsafe impl Send for AssertBuffer {}
// SAFETY: as above. The contracts of `bind` and `take` cover the kernel and the record.
unsafe impl Sync for AssertBuffer {}

/// Makes a call whose arguments are plain variables, and explains its failure.
macro_rules! attempt {
    ($function:ident($($argument:expr),*)) => {
        match $function($($argument),*) {
            CL_SUCCESS => Ok(()),
            code => Err(own_call_error(stringify!($function), &[$($argument as usize as u64),*], code)),
        }
    };
}

impl AssertBuffer {
    /// Allocates an empty record.
    ///
    /// # Safety
    /// `context` is a live context, or null.
    ///
    /// ```
    /// # use clcheck::kernel_assert::AssertBuffer;
    /// assert!(unsafe { AssertBuffer::new(std::ptr::null_mut()) }.is_err());
    /// ```
    #[track_caller]
    pub unsafe fn new(context: cl_context) -> Result<Self, Error> {
        let (mut record, mut code) = (empty_record(), CL_SUCCESS);
        let (flags, size, host) =
            (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size_of::<Record>(), record.as_mut_ptr());
        let buffer = clCreateBuffer(context, flags, size, host.cast(), &mut code);
        if code == CL_SUCCESS {
            return Ok(AssertBuffer { buffer });
        }
        let arguments = [context as usize as u64, flags, size as u64, host as usize as u64, 0];
        Err(own_call_error("clCreateBuffer", &arguments, code))
    }

    /// Sets the kernel's hidden parameter, which it finds by name. A kernel without one, such as
    /// one built with `NDEBUG`, is left alone.
    ///
    /// It fails where the driver gives no names: build with `-cl-kernel-arg-info`.
    ///
    /// # Safety
    /// `kernel` is null, or a live kernel of this buffer's context whose arguments no other thread
    /// is setting. It is not launched after this buffer is dropped, unless it is bound again.
    ///
    /// ```
    /// # include!("../../tests/common/doc_setup.rs");
    /// # fn main() -> Result<(), clcheck::Error> { let Setup { context, kernel, .. } = setup();
    /// unsafe {
    ///     let asserts = clcheck::kernel_assert::AssertBuffer::new(context)?;
    ///     asserts.bind(kernel)?;
    /// }
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub unsafe fn bind(&self, kernel: cl_kernel) -> Result<(), Error> {
        let mut count: cl_uint = 0;
        let answer = (&raw mut count).cast::<std::ffi::c_void>();
        attempt!(clGetKernelInfo(
            kernel,
            CL_KERNEL_NUM_ARGS,
            size_of::<cl_uint>(),
            answer,
            null_mut::<usize>()
        ))?;
        let Some(live) = Live::new(kernel) else {
            return Err(own_call_error("clGetKernelInfo", &[0; 5], CL_INVALID_KERNEL));
        };
        for index in (0..count).rev() {
            let code = match live.argument(index).text(CL_KERNEL_ARG_NAME) {
                Ok(name) if name == ASSERT_PARAMETER => {
                    let value = (&raw const self.buffer).cast::<std::ffi::c_void>();
                    return attempt!(clSetKernelArg(kernel, index, size_of::<cl_mem>(), value));
                }
                Ok(name) if name.is_empty() => CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                Ok(_) => continue,
                Err(Status(code)) => code,
            };
            let mut error = own_call_error("clGetKernelArgInfo", &[], code);
            if code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE {
                error.report_mut().explanation = Some(Explanation::new(
                    format!(
                        "the driver gives no parameter names for {}, so the one for assertions cannot be \
                         found without `-cl-kernel-arg-info`",
                        live.title()
                    ),
                    "build the program from source, with `-cl-kernel-arg-info` among its options",
                ));
            }
            return Err(error);
        }
        Ok(())
    }

    /// Waits for all of the queue's work, returns the recorded failure if there is one, and
    /// clears the record. A record that a wild store has damaged is an error, and is cleared too.
    ///
    /// # Safety
    /// `queue` is null, or a live queue of this buffer's context. No other queue or thread is
    /// running a kernel that is bound to this buffer.
    ///
    /// ```
    /// # include!("../../tests/common/doc_setup.rs");
    /// # fn main() -> Result<(), clcheck::Error> { let Setup { context, queue, .. } = setup();
    /// unsafe {
    ///     let asserts = clcheck::kernel_assert::AssertBuffer::new(context)?;
    ///     assert_eq!(asserts.take(queue)?, None);
    /// }
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub unsafe fn take(&self, queue: cl_command_queue) -> Result<Option<AssertFailure>, Error> {
        // On an out-of-order queue a blocking read alone would not wait for the kernels.
        attempt!(clFinish(queue))?;
        let (mut record, empty) = (empty_record(), empty_record());
        let (size, no_events, no_event) =
            (size_of::<Record>(), null::<cl_event>(), null_mut::<cl_event>());
        let to = record.as_mut_ptr().cast::<std::ffi::c_void>();
        attempt!(clEnqueueReadBuffer(
            queue,
            self.buffer,
            CL_TRUE,
            0,
            size,
            to,
            0,
            no_events,
            no_event
        ))?;
        if record != empty {
            let from = empty.as_ptr().cast::<std::ffi::c_void>();
            attempt!(clEnqueueWriteBuffer(
                queue,
                self.buffer,
                CL_TRUE,
                0,
                size,
                from,
                0,
                no_events,
                no_event
            ))?;
            // A blocking write promises only that the host's copy can be reused.
            attempt!(clFinish(queue))?;
        }
        match AssertFailure::decode(&record) {
            Ok(failure) => Ok(failure),
            Err(Overwritten) => {
                let mut error = Error::new(Kind::Message);
                let report = error.report_mut();
                report.message = Some("the record of kernel assertions was overwritten".into());
                report.explanation = Some(Explanation::new(
                    "the record holds values that no finished assertion leaves there",
                    "look for a kernel that writes out of bounds, or one that was still \
                     running on another queue",
                ));
                Err(error)
            }
        }
    }
}

impl Drop for AssertBuffer {
    fn drop(&mut self) {
        // SAFETY: this value holds one reference to the buffer.
        if let Err(error) = unsafe { attempt!(clReleaseMemObject(self.buffer)) } {
            hooks::run_dtor_handler(|| error);
        }
    }
}
