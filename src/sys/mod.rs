//! The raw OpenCL API, 1.0 to 3.1 with its extensions, under its C names.
//!
//! - A constant has the type of the place it goes, and each kind of handle is its own pointer
//!   type. `.cast()` converts a handle to and from the `*mut c_void` of other bindings.
//! - The library is opened at the first call. With no library a call fails with
//!   [`CL_PLATFORM_NOT_FOUND_KHR`]; a function that the library lacks fails with
//!   [`CL_INVALID_OPERATION`]. A function that returns no status then returns null, or nothing.
//!
//! ```
//! use clcheck::sys::*;
//!
//! let mut platforms: cl_uint = 0;
//! let status = unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut platforms) };
//! assert_eq!(status, CL_SUCCESS);
//! ```

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

#[macro_use]
mod declare;
mod image_desc;
pub(crate) mod loader;
mod version;

#[allow(missing_docs, clippy::all)]
mod bindings {
    use core::ffi::*;
    include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
}

pub use bindings::*;
pub use version::*;

#[cfg(feature = "linked")]
#[cfg_attr(target_vendor = "apple", link(name = "OpenCL", kind = "framework"))]
#[cfg_attr(not(target_vendor = "apple"), link(name = "OpenCL"))]
extern "system" {}
