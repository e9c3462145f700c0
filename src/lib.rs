//! Raw OpenCL bindings, and a thin layer that turns a failed call into a report which says what
//! failed, where, and why. A call that succeeds pays one compare and one branch.
//!
//! ```
//! use clcheck::{check, check_dtor, sys::*};
//! use std::ptr::{null, null_mut};
//! # include!("../tests/common/doc_setup.rs");
//! # fn main() { let device = setup().device;
//!
//! unsafe {
//!     let context = check!(clCreateContext(null(), 1, &device, None, null_mut(), _));
//!     let queue = check!(clCreateCommandQueue(context, device, 0, _));
//!     check!(clFinish(queue), "time step {}", 3);
//!     check_dtor!(clReleaseCommandQueue(queue));
//!     check_dtor!(clReleaseContext(context));
//! }
//! # }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | call OpenCL | [`sys`], [`extension_fn!`] |
//! | stop at a failure, or choose what happens | [`check!`], [`set_handler`] |
//! | return a failure | [`try_check!`], [`Error`] |
//! | release an object in `Drop` | [`check_dtor!`] |
//! | read a kernel file | [`Source`] |
//! | assert inside a kernel | [`kernel_assert`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `bindgen` (default) | what the local headers have beyond the checked-in bindings |
//! | `explain` (default) | the report's `cause:` and `help:` lines |
//! | `linked` | linking the OpenCL library, instead of opening it at the first call |
//! | `trace` | the variables `CLCHECK_TRACE` and `CLCHECK_SYNC` |
//! | `cl-sys` | conversions for cl-sys's structs, and explanations of calls to its functions |

#![warn(clippy::undocumented_unsafe_blocks)]

// Each module uses only those before it.
pub mod sys;

#[cfg(feature = "cl-sys")]
mod interop;

mod text;

mod stderr;

mod status;

mod query;

mod call;

mod build_log;

mod explain;

mod assertion;

mod error;

pub mod handler;

mod macros;

mod notify;

mod extension;

pub mod kernel_assert;

mod source;

pub use build_log::{build_logs, dump_build_logs, BuildLog};
pub use error::Error;
pub use extension::has_extension;
pub use handler::hooks::{set_dtor_handler, set_handler, with_handler, Handler};
pub use notify::context_notify;
pub use source::Source;
pub use status::{Status, StatusCode};

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod properties;

#[doc(hidden)]
pub use {extension::__extension_fn, macros::private as __private};
