//! C's function-like macros for packed version numbers.

use super::bindings::*;

/// Packs a version. Bits that do not fit a part are dropped.
///
/// ```
/// # use clcheck::sys::*;
/// assert!(CL_MAKE_VERSION(3, 0, 0) > CL_MAKE_VERSION(2, 2, 11));
/// ```
#[inline]
pub const fn CL_MAKE_VERSION(major: cl_uint, minor: cl_uint, patch: cl_uint) -> cl_version {
    let upper =
        (major & CL_VERSION_MAJOR_MASK) << CL_VERSION_MINOR_BITS | minor & CL_VERSION_MINOR_MASK;
    upper << CL_VERSION_PATCH_BITS | patch & CL_VERSION_PATCH_MASK
}

/// The first part of a packed version.
///
/// ```
/// # use clcheck::sys::*;
/// assert_eq!(CL_VERSION_MAJOR(CL_MAKE_VERSION(3, 1, 7)), 3);
/// ```
#[inline]
pub const fn CL_VERSION_MAJOR(version: cl_version) -> cl_uint {
    version >> CL_VERSION_PATCH_BITS >> CL_VERSION_MINOR_BITS
}

/// The second part of a packed version.
///
/// ```
/// # use clcheck::sys::*;
/// assert_eq!(CL_VERSION_MINOR(CL_MAKE_VERSION(3, 1, 7)), 1);
/// ```
#[inline]
pub const fn CL_VERSION_MINOR(version: cl_version) -> cl_uint {
    version >> CL_VERSION_PATCH_BITS & CL_VERSION_MINOR_MASK
}

/// The third part of a packed version.
///
/// ```
/// # use clcheck::sys::*;
/// assert_eq!(CL_VERSION_PATCH(CL_MAKE_VERSION(3, 1, 7)), 7);
/// ```
#[inline]
pub const fn CL_VERSION_PATCH(version: cl_version) -> cl_uint {
    version & CL_VERSION_PATCH_MASK
}

// cl_khr_extended_versioning packs versions the same way.
pub use {
    CL_MAKE_VERSION as CL_MAKE_VERSION_KHR, CL_VERSION_MAJOR as CL_VERSION_MAJOR_KHR,
    CL_VERSION_MINOR as CL_VERSION_MINOR_KHR, CL_VERSION_PATCH as CL_VERSION_PATCH_KHR,
};
