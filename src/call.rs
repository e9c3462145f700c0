//! An OpenCL call that has been made: its function, its arguments by name, and its status.

#![cfg_attr(not(feature = "explain"), allow(dead_code))]

use crate::query::Live;
use crate::sys::*;
use std::ffi::CStr;

/// One line a function: its name, then `parameter:type` for each parameter.
static SIGNATURES: &str = include_str!(concat!(env!("OUT_DIR"), "/signatures.txt"));

/// Each type of handle, and the codes by which a driver calls such a handle invalid.
const REJECTIONS: [(&str, &[cl_int]); 9] = [
    ("cl_platform_id", &[CL_INVALID_PLATFORM]),
    ("cl_device_id", &[CL_INVALID_DEVICE]),
    ("cl_context", &[CL_INVALID_CONTEXT]),
    ("cl_command_queue", &[CL_INVALID_COMMAND_QUEUE]),
    ("cl_mem", &[CL_INVALID_MEM_OBJECT]),
    ("cl_sampler", &[CL_INVALID_SAMPLER]),
    ("cl_program", &[CL_INVALID_PROGRAM]),
    ("cl_kernel", &[CL_INVALID_KERNEL]),
    ("cl_event", &[CL_INVALID_EVENT, CL_INVALID_EVENT_WAIT_LIST]),
];

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub name: &'static str,
    /// Empty for a pointer or a callback.
    pub ty: &'static str,
    /// The argument, extended with zeros.
    pub value: u64,
}

pub(crate) struct Call<'a> {
    pub function: &'static str,
    pub code: cl_int,
    parameters: &'static str,
    arguments: &'a [u64],
}

impl<'a> Call<'a> {
    /// `None` if the bindings have no such function with that many parameters.
    ///
    /// # Safety
    /// The OpenCL function of this name was just called, within its contract, with these
    /// arguments, and all that they refer to outlives the result.
    pub unsafe fn new(function: &str, arguments: &'a [u64], code: cl_int) -> Option<Self> {
        let (function, parameters) = signature(function)?;
        let matches = parameters.split_whitespace().count() == arguments.len();
        matches.then_some(Call { function, code, parameters, arguments })
    }

    pub fn parameters(&self) -> impl Iterator<Item = Parameter> + '_ {
        self.parameters.split_whitespace().zip(self.arguments).map(|(parameter, &value)| {
            let (name, ty) = parameter.split_once(':').unwrap_or((parameter, ""));
            Parameter { name, ty, value }
        })
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        Some(self.parameters().find(|parameter| parameter.name == name)?.value)
    }

    /// Whether the status says that a handle of this type is invalid.
    pub fn rejects(&self, ty: &str) -> bool {
        REJECTIONS.iter().any(|(handle, codes)| *handle == ty && codes.contains(&self.code))
    }

    /// The handle in parameter `name`, unless it is null or the status calls it invalid.
    pub fn handle<T>(&self, name: &str) -> Option<Live<*mut T>> {
        let parameter = self.parameters().find(|parameter| parameter.name == name)?;
        let handle =
            (parameter.ty == handle_type::<T>()).then_some(parameter.value as usize as *mut T)?;
        // SAFETY: the caller passed it as a handle of this type.
        unsafe { self.accepted(handle) }
    }

    /// `handle`, unless it is null or the status calls it invalid.
    ///
    /// # Safety
    /// The caller passed it to the function as a handle of this type.
    pub unsafe fn accepted<T>(&self, handle: *mut T) -> Option<Live<*mut T>> {
        Live::new(handle).filter(|_| !self.rejects(handle_type::<T>()))
    }

    /// The elements behind pointer `name`, read one at a time. `None` if it is null.
    ///
    /// # Safety
    /// The function may read `count` values of `T` through that parameter.
    pub unsafe fn elements<T: Copy>(
        &self,
        name: &str,
        count: u64,
    ) -> Option<impl Iterator<Item = T>> {
        let start = self.number(name).filter(|&address| address != 0)? as usize as *const T;
        Some((0..count as usize).map(move |index| start.add(index).read_unaligned()))
    }

    /// The string behind pointer `name`. `None` if it is null.
    ///
    /// # Safety
    /// The function takes a C string in that parameter.
    pub unsafe fn string(&self, name: &str) -> Option<String> {
        let start = self.number(name).filter(|&address| address != 0)? as usize as *const _;
        Some(CStr::from_ptr(start).to_string_lossy().into_owned())
    }

    /// The program that was passed, or that of the kernel that was passed.
    pub fn program(&self) -> Option<Live<cl_program>> {
        self.handle("program").or_else(|| self.handle::<_cl_kernel>("kernel")?.program())
    }

    pub fn is_build(&self) -> bool {
        matches!(self.function, "clBuildProgram" | "clCompileProgram" | "clLinkProgram")
    }

    pub fn build_options(&self) -> Option<String> {
        // SAFETY: the three build functions take their options as a C string.
        self.is_build().then(|| unsafe { self.string("options") })?
    }
}

/// The name and the parameters of an OpenCL function.
pub(crate) fn signature(function: &str) -> Option<(&'static str, &'static str)> {
    let similar = SIGNATURES.lines().filter(|line| line.starts_with(function));
    similar
        .map(|line| line.split_once(' ').unwrap_or((line, "")))
        .find(|(name, _)| *name == function)
}

/// `cl_mem` for its pointee `_cl_mem`.
fn handle_type<T>() -> &'static str {
    let name = std::any::type_name::<T>();
    name.rsplit_once("::_").map_or(name, |(_, name)| name)
}
