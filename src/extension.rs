//! Extension checks and function pointers.

use crate::error::Error;
use crate::explain::Explanation;
use crate::macros::failure::own_call_error;
use crate::query::Live;
use crate::status::Status;
use crate::sys::*;

/// Whether the device lists this extension. Only a whole name matches.
///
/// # Safety
/// `device` is a live device, or null.
///
/// ```
/// # include!("../tests/common/doc_setup.rs");
/// # fn main() -> Result<(), clcheck::Error> { let device = setup().device;
/// let doubles = unsafe { clcheck::has_extension(device, "cl_khr_fp64") }?;
/// assert!(!unsafe { clcheck::has_extension(device, "cl_khr") }?);
/// # Ok(()) }
/// ```
#[track_caller]
pub unsafe fn has_extension(device: cl_device_id, name: &str) -> Result<bool, Error> {
    let listed = Live::new(device)
        .map_or(Err(Status(CL_INVALID_DEVICE)), |device| device.has_extension(name));
    match listed {
        Ok(listed) => Ok(listed),
        Err(Status(code)) => {
            let arguments = [device as usize as u64, CL_DEVICE_EXTENSIONS.into(), 0, 0, 0];
            Err(own_call_error("clGetDeviceInfo", &arguments, code))
        }
    }
}

/// Gets one platform's pointer to an extension function of [`sys`](crate::sys), with that
/// function's type, or an [`Error`] that names the function.
///
/// A platform may hand out a pointer that some of its devices cannot use, so also ask
/// [`has_extension`].
///
/// # Safety
/// It needs `unsafe`: `platform` must be a live platform, or null.
///
/// ```
/// use clcheck::{check, extension_fn};
/// # include!("../tests/common/doc_setup.rs");
/// # fn main() -> Result<(), clcheck::Error> { let platform = setup().platform;
///
/// let mut count = 0;
/// unsafe {
///     let get_platforms = extension_fn!(platform, clIcdGetPlatformIDsKHR)?;
///     check!(get_platforms(0, std::ptr::null_mut(), &mut count));
/// }
/// assert!(count > 0);
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! extension_fn {
    ($platform:expr, $name:ident $(,)?) => {
        $crate::__extension_fn::<$crate::sys::__pointer_types::$name>(
            $platform,
            ::core::stringify!($name),
        )
    };
}

/// # Safety
/// `platform` is live or null, and `F` is the pointer type of the function `name`.
#[doc(hidden)]
#[track_caller]
pub unsafe fn __extension_fn<F: Copy>(
    platform: cl_platform_id,
    name: &'static str,
) -> Result<F, Error> {
    let (code, explanation) = match Live::new(platform) {
        None => {
            let cause = format!("`{name}` was asked of a null platform");
            (CL_INVALID_PLATFORM, Explanation::new(cause, "pass a platform from clGetPlatformIDs"))
        }
        Some(live) => {
            let address = clGetExtensionFunctionAddressForPlatform(
                platform,
                format!("{name}\0").as_ptr().cast(),
            );
            if !address.is_null() {
                return Ok(std::mem::transmute_copy(&address));
            }
            let title = live
                .label(CL_PLATFORM_NAME)
                .map_or("the platform".into(), |name| format!("platform `{name}`"));
            let help = "use it only where `has_extension` finds its extension; call a core \
                function directly";
            (
                CL_INVALID_OPERATION,
                Explanation::new(format!("{title} has no extension function `{name}`"), help),
            )
        }
    };
    let mut error = own_call_error("clGetExtensionFunctionAddressForPlatform", &[], code);
    error.report_mut().explanation = Some(explanation);
    Err(error)
}
