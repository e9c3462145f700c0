//! `clGet*Info` for the crate's own use. A query returns its failure and never reports it,
//! and it trusts no size that the driver gives.

#![cfg_attr(not(feature = "explain"), allow(dead_code))]

mod objects;

#[cfg(feature = "explain")]
pub(crate) use objects::devices_of;

use crate::status::Status;
use crate::sys::*;
use crate::text;
use std::ffi::c_void;
use std::ptr::null_mut;

/// The most that a list or a text other than a log or a source may take.
const ANSWER_LIMIT: usize = 16 << 20;
/// The most characters of a name that a report shows.
const NAME_LIMIT: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    Failed(Status),
    /// The answer has this many bytes: over the limit, or more than can be allocated.
    TooLarge(usize),
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Status {
        match refusal {
            Refusal::Failed(status) => status,
            Refusal::TooLarge(_) => Status(CL_OUT_OF_HOST_MEMORY),
        }
    }
}

fn succeeded(code: cl_int) -> Result<(), Status> {
    match code {
        CL_SUCCESS => Ok(()),
        _ => Err(Status(code)),
    }
}

/// The leading arguments of one `clGet*Info` function.
pub(crate) trait Subject: Copy {
    /// # Safety
    /// The handles are live, and `value` is null or has room for `size` bytes.
    unsafe fn info(
        self,
        name: cl_uint,
        size: usize,
        value: *mut c_void,
        size_ret: *mut usize,
    ) -> cl_int;
}

/// # Safety
/// Every bit pattern is a valid value of the type.
pub(crate) unsafe trait Plain: Copy {}

macro_rules! plain {
    ($($ty:ty),*) => {$(
        // SAFETY: it is made of integers.
        unsafe impl Plain for $ty {}
    )*};
}

plain!(u8, i32, u32, u64, usize, [usize; 3], cl_image_format);

// SAFETY: a raw pointer may hold any address.
unsafe impl<T> Plain for *mut T {}

/// Something that may be queried: its handles are live for as long as this value is used.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Live<S>(S);

impl<T> Live<*mut T> {
    /// `None` for a null handle.
    ///
    /// # Safety
    /// `handle` is null, or stays live while the result and what derives from it are used.
    pub unsafe fn new(handle: *mut T) -> Option<Self> {
        (!handle.is_null()).then_some(Live(handle))
    }

    pub fn raw(self) -> *mut T {
        self.0
    }
}

impl<S: Subject> Live<S> {
    /// How many bytes the answer has.
    pub fn size(self, name: cl_uint) -> Result<usize, Status> {
        let mut size = 0;
        // SAFETY: the handles are live, and no value is asked for.
        succeeded(unsafe { self.0.info(name, 0, null_mut(), &mut size) })?;
        Ok(size)
    }

    pub fn value<T: Plain>(self, name: cl_uint) -> Result<T, Status> {
        let (mut value, mut size) = (std::mem::MaybeUninit::<T>::zeroed(), 0);
        // SAFETY: the handles are live, and `value` has the size that is passed.
        succeeded(unsafe {
            self.0.info(name, size_of::<T>(), value.as_mut_ptr().cast(), &mut size)
        })?;
        if size != size_of::<T>() {
            return Err(Status(CL_INVALID_VALUE));
        }
        // SAFETY: the bytes were initialised, and `T` accepts any.
        Ok(unsafe { value.assume_init() })
    }

    pub fn list<T: Plain>(self, name: cl_uint) -> Result<Vec<T>, Status> {
        Ok(self.list_within(name, ANSWER_LIMIT)?)
    }

    fn list_within<T: Plain>(self, name: cl_uint, limit: usize) -> Result<Vec<T>, Refusal> {
        let mut room = self.size(name).map_err(Refusal::Failed)?;
        // A log can grow between the two calls, while another thread builds the program.
        for _ in 0..4 {
            let mut items = Vec::new();
            let count = room.div_ceil(size_of::<T>());
            if room > limit || items.try_reserve_exact(count).is_err() {
                return Err(Refusal::TooLarge(room));
            }
            if room == 0 {
                return Ok(items);
            }
            // SAFETY: `T` accepts zero.
            items.resize(count, unsafe { std::mem::zeroed() });
            let mut size = room;
            // SAFETY: the handles are live, and `items` has at least `room` bytes.
            let code = unsafe { self.0.info(name, room, items.as_mut_ptr().cast(), &mut size) };
            if code == CL_SUCCESS && size <= room {
                items.truncate(size / size_of::<T>());
                return Ok(items);
            }
            let now = self.size(name).map_err(Refusal::Failed)?;
            if now <= room {
                succeeded(code).map_err(Refusal::Failed)?;
                return Ok(items);
            }
            room = now.saturating_mul(2).min(limit).max(now);
        }
        Err(Refusal::TooLarge(room))
    }

    /// The whole answer, decoded lossily. Only the NULs at its end are dropped.
    pub fn text_within(self, name: cl_uint, limit: usize) -> Result<String, Refusal> {
        let mut bytes: Vec<u8> = self.list_within(name, limit)?;
        bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        String::from_utf8(bytes).or_else(|invalid| {
            let bytes = invalid.as_bytes();
            // `from_utf8_lossy` would abort if memory ran out.
            let marks = bytes.utf8_chunks().count() * char::REPLACEMENT_CHARACTER.len_utf8();
            let mut text = String::new();
            text.try_reserve_exact(bytes.len() + marks)
                .map_err(|_| Refusal::TooLarge(bytes.len()))?;
            for chunk in bytes.utf8_chunks() {
                text += chunk.valid();
                text.extend(chunk.invalid().first().map(|_| char::REPLACEMENT_CHARACTER));
            }
            Ok(text)
        })
    }

    pub fn text(self, name: cl_uint) -> Result<String, Status> {
        Ok(self.text_within(name, ANSWER_LIMIT)?)
    }

    /// A text that is short enough to quote.
    pub fn label(self, name: cl_uint) -> Result<String, Status> {
        Ok(text::clip(self.text(name)?.trim(), NAME_LIMIT).into_owned())
    }

    /// `name` asks for an object that this one keeps alive.
    fn related<T>(self, name: cl_uint) -> Option<Live<*mut T>> {
        self.value::<*mut T>(name).ok().filter(|handle| !handle.is_null()).map(Live)
    }

    fn related_devices(self, name: cl_uint) -> Result<Vec<Live<cl_device_id>>, Status> {
        let devices: Vec<cl_device_id> = self.list(name)?;
        Ok(devices.into_iter().filter(|device| !device.is_null()).map(Live).collect())
    }
}
