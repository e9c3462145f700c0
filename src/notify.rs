//! A callback for the messages that a driver sends to a context.

use crate::stderr;
use crate::text::Printable;
use std::ffi::{c_char, c_void, CStr};

/// A ready `pfn_notify` for `clCreateContext`. It prints the driver's own messages to stderr;
/// NVIDIA's driver and Oclgrind send some.
///
/// # Safety
/// `errinfo` is null or a C string.
///
/// ```
/// use clcheck::{check, context_notify, sys::*};
/// use std::ptr::{null, null_mut};
/// # include!("../tests/common/doc_setup.rs");
/// # fn main() { let device = setup().device;
///
/// let context = unsafe { check!(clCreateContext(null(), 1, &device, Some(context_notify), null_mut(), _)) };
/// # }
/// ```
pub unsafe extern "system" fn context_notify(
    errinfo: *const c_char,
    _private_info: *const c_void,
    _cb: usize,
    _user_data: *mut c_void,
) {
    if errinfo.is_null() {
        return;
    }
    let message = CStr::from_ptr(errinfo).to_string_lossy();
    let lines = message.lines().filter(|line| !line.trim().is_empty());
    stderr::print(
        &lines.map(|line| format!("OpenCL driver: {}\n", Printable(line))).collect::<String>(),
    );
}
