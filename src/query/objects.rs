//! What can be asked of each kind of object, and the way from one object to another.

use super::{Live, Subject};
use crate::status::Status;
use crate::sys::*;
use std::ffi::c_void;

macro_rules! subjects {
    ($($ty:ty => $function:ident $(.$field:tt)*;)*) => {$(
        impl Subject for $ty {
            unsafe fn info(self, name: cl_uint, size: usize, value: *mut c_void, size_ret: *mut usize) -> cl_int {
                subjects!(@call $function self [$($field)*] name, size, value, size_ret)
            }
        }
    )*};
    (@call $function:ident $this:ident [] $($rest:tt)*) => { $function($this, $($rest)*) };
    (@call $function:ident $this:ident [$($field:tt)+] $($rest:tt)*) => { $function($($this.$field,)+ $($rest)*) };
}

#[derive(Clone, Copy)]
pub(crate) struct Image(cl_mem);
#[derive(Clone, Copy)]
pub(crate) struct Profile(cl_event);

subjects! {
    cl_platform_id => clGetPlatformInfo;
    cl_device_id => clGetDeviceInfo;
    cl_context => clGetContextInfo;
    cl_command_queue => clGetCommandQueueInfo;
    cl_mem => clGetMemObjectInfo;
    cl_sampler => clGetSamplerInfo;
    cl_program => clGetProgramInfo;
    cl_kernel => clGetKernelInfo;
    cl_event => clGetEventInfo;
    Image => clGetImageInfo.0;
    Profile => clGetEventProfilingInfo.0;
    (cl_program, cl_device_id) => clGetProgramBuildInfo.0 .1;
    (cl_kernel, cl_device_id) => clGetKernelWorkGroupInfo.0 .1;
    (cl_kernel, cl_uint) => clGetKernelArgInfo.0 .1;
}

/// All the devices of a platform, or of the loader's default platform if it is null.
#[derive(Clone, Copy)]
struct Devices(cl_platform_id);

impl Subject for Devices {
    unsafe fn info(
        self,
        _: cl_uint,
        size: usize,
        value: *mut c_void,
        size_ret: *mut usize,
    ) -> cl_int {
        in_bytes(size, value, size_ret, |room, list, count| {
            clGetDeviceIDs(self.0, CL_DEVICE_TYPE_ALL, room, list, count)
        })
    }
}

/// The image formats of a context. The query's name is the type of image.
#[derive(Clone, Copy)]
struct Formats(cl_context, cl_mem_flags);

impl Subject for Formats {
    unsafe fn info(
        self,
        ty: cl_uint,
        size: usize,
        value: *mut c_void,
        size_ret: *mut usize,
    ) -> cl_int {
        in_bytes(size, value, size_ret, |room, list, count| {
            clGetSupportedImageFormats(self.0, self.1, ty, room, list, count)
        })
    }
}

/// Makes a function that counts elements look like one that counts bytes.
///
/// # Safety
/// `size_ret` is writable.
unsafe fn in_bytes<T>(
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
    list: impl FnOnce(cl_uint, *mut T, *mut cl_uint) -> cl_int,
) -> cl_int {
    let mut count = 0;
    let code = list((size / size_of::<T>()) as cl_uint, value.cast(), &mut count);
    *size_ret = (count as usize).saturating_mul(size_of::<T>());
    code
}

pub(crate) fn devices_of(
    platform: Option<Live<cl_platform_id>>,
) -> Result<Vec<Live<cl_device_id>>, Status> {
    match Live(Devices(platform.map_or(std::ptr::null_mut(), Live::raw))).related_devices(0) {
        Err(Status(CL_DEVICE_NOT_FOUND)) => Ok(Vec::new()),
        other => other,
    }
}

impl Live<cl_device_id> {
    pub fn name(self) -> String {
        self.label(CL_DEVICE_NAME).unwrap_or_else(|_| "unnamed device".into())
    }

    pub fn has_extension(self, name: &str) -> Result<bool, Status> {
        Ok(self.text(CL_DEVICE_EXTENSIONS)?.split_whitespace().any(|listed| listed == name))
    }
}

impl Live<cl_context> {
    pub fn devices(self) -> Result<Vec<Live<cl_device_id>>, Status> {
        self.related_devices(CL_CONTEXT_DEVICES)
    }

    pub fn image_formats(
        self,
        flags: cl_mem_flags,
        ty: cl_mem_object_type,
    ) -> Result<Vec<cl_image_format>, Status> {
        Live(Formats(self.0, flags)).list(ty)
    }
}

impl Live<cl_command_queue> {
    pub fn device(self) -> Option<Live<cl_device_id>> {
        self.related(CL_QUEUE_DEVICE)
    }
}

impl Live<cl_mem> {
    pub fn context(self) -> Option<Live<cl_context>> {
        self.related(CL_MEM_CONTEXT)
    }

    /// The buffer of which this is a sub-buffer.
    pub fn parent(self) -> Option<Live<cl_mem>> {
        self.related(CL_MEM_ASSOCIATED_MEMOBJECT)
    }

    pub fn image(self) -> Live<Image> {
        Live(Image(self.0))
    }
}

impl Live<cl_program> {
    pub fn devices(self) -> Result<Vec<Live<cl_device_id>>, Status> {
        self.related_devices(CL_PROGRAM_DEVICES)
    }

    pub fn build_on(self, device: Live<cl_device_id>) -> Live<(cl_program, cl_device_id)> {
        Live((self.0, device.0))
    }
}

impl Live<cl_kernel> {
    /// "kernel `saxpy`", for a report.
    pub fn title(self) -> String {
        self.label(CL_KERNEL_FUNCTION_NAME)
            .map_or("the kernel".into(), |name| format!("kernel `{name}`"))
    }

    pub fn program(self) -> Option<Live<cl_program>> {
        self.related(CL_KERNEL_PROGRAM)
    }

    pub fn on(self, device: Live<cl_device_id>) -> Live<(cl_kernel, cl_device_id)> {
        Live((self.0, device.0))
    }

    pub fn argument(self, index: cl_uint) -> Live<(cl_kernel, cl_uint)> {
        Live((self.0, index))
    }
}

impl Live<cl_event> {
    pub fn queue(self) -> Option<Live<cl_command_queue>> {
        self.related(CL_EVENT_COMMAND_QUEUE)
    }

    pub fn profile(self) -> Live<Profile> {
        Live(Profile(self.0))
    }
}
