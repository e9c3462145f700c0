//! C gives the last field of `cl_image_desc` two names, through an anonymous union.

use super::{cl_image_desc, cl_mem};
use core::ops::{Deref, DerefMut};

/// The field `buffer` under its other name.
#[repr(transparent)]
#[derive(Debug)]
pub struct MemObject {
    /// The same field as `buffer`.
    pub mem_object: cl_mem,
}

/// Makes `mem_object` a second name for the field `buffer`, as in C.
///
/// ```
/// use clcheck::sys::*;
///
/// let mut description = cl_image_desc::default();
/// description.mem_object = 16 as cl_mem;
/// assert_eq!(description.buffer, 16 as cl_mem);
/// ```
impl Deref for cl_image_desc {
    type Target = MemObject;

    fn deref(&self) -> &MemObject {
        // SAFETY: `MemObject` is a transparent wrapper of the field's type.
        unsafe { &*(&raw const self.buffer).cast() }
    }
}

impl DerefMut for cl_image_desc {
    fn deref_mut(&mut self) -> &mut MemObject {
        // SAFETY: `MemObject` is a transparent wrapper of the field's type.
        unsafe { &mut *(&raw mut self.buffer).cast() }
    }
}
