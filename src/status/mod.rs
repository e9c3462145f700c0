//! Status codes, their names and their meanings.

mod table;

use crate::sys::*;
use std::fmt;
use table::CODES;

/// NVIDIA's driver returns this unregistered code after a kernel has faulted.
pub(crate) const NVIDIA_KERNEL_FAULT: cl_int = -9999;

/// An OpenCL status code. It holds any number, so an unknown code survives.
///
/// ```
/// use clcheck::{sys::CL_INVALID_VALUE, Status};
///
/// assert_eq!(Status(CL_INVALID_VALUE).to_string(), "CL_INVALID_VALUE (-30)");
/// assert_eq!(Status(-4242).to_string(), "unknown status (-4242)");
/// ```
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Status(pub cl_int);

impl Status {
    /// The code's name in the Khronos registry. Of two names for one number, the `_KHR` one.
    ///
    /// ```
    /// assert_eq!(clcheck::Status(-5).name(), Some("CL_OUT_OF_RESOURCES"));
    /// ```
    pub fn name(self) -> Option<&'static str> {
        CODES.iter().find(|row| row.0 == self.0).map(|row| row.1)
    }

    /// The code that has this name in the Khronos registry.
    ///
    /// ```
    /// # use clcheck::Status;
    /// assert_eq!(Status::from_name("CL_INVALID_KERNEL"), Some(Status(-48)));
    /// ```
    pub fn from_name(name: &str) -> Option<Status> {
        CODES.iter().find(|row| row.1 == name).map(|row| Status(row.0))
    }

    /// What the code means, in one line.
    ///
    /// ```
    /// assert!(clcheck::Status(-9999).description().unwrap().contains("fault in a kernel"));
    /// ```
    pub fn description(self) -> Option<&'static str> {
        if self.0 == NVIDIA_KERNEL_FAULT {
            return Some(
                "a fault in a kernel, such as an access out of bounds (NVIDIA's own code)",
            );
        }
        CODES.iter().find(|row| row.0 == self.0).map(|row| row.2)
    }

    /// Whether the code says that building, compiling or linking a program failed.
    ///
    /// ```
    /// # use clcheck::{sys::*, Status};
    /// assert!(Status(CL_LINK_PROGRAM_FAILURE).is_build_failure());
    /// assert!(!Status(CL_INVALID_PROGRAM).is_build_failure());
    /// ```
    pub fn is_build_failure(self) -> bool {
        matches!(
            self.0,
            CL_BUILD_PROGRAM_FAILURE | CL_COMPILE_PROGRAM_FAILURE | CL_LINK_PROGRAM_FAILURE
        )
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Code::of(*self).to_string())
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Status {}

/// A result that the checking macros accept. A binding crate implements it to have its own
/// codes reported under their own names.
///
/// To stand behind the `_` placeholder, the type also needs a [`Default`] that means success.
///
/// ```
/// use clcheck::{try_check, Status, StatusCode};
///
/// #[derive(Clone, Copy)]
/// struct FftStatus(i32);
///
/// impl StatusCode for FftStatus {
///     fn code(self) -> i32 {
///         self.0
///     }
///     fn name(self) -> Option<&'static str> {
///         match self.0 {
///             4097 => Some("FFT_BAD_PLAN"),
///             other => Status(other).name(),
///         }
///     }
/// }
///
/// let error = try_check!(FftStatus(4097)).unwrap_err();
/// assert!(error.to_string().contains("FFT_BAD_PLAN (4097)"));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a status code, so it cannot be checked",
    label = "this does not yield a status",
    note = "if the call returns a handle or a pointer, write `_` in place of its last argument, `errcode_ret`: `check!(clCreateKernel(program, name, _))`",
    note = "to check the codes of another library, implement `clcheck::StatusCode` for their type"
)]
pub trait StatusCode: Copy {
    /// The code as a number.
    ///
    /// ```
    /// assert_eq!(clcheck::StatusCode::code(clcheck::Status(-5)), -5);
    /// ```
    fn code(self) -> cl_int;

    /// Whether the call succeeded. By default, whether the code is zero.
    ///
    /// ```
    /// assert!(clcheck::StatusCode::is_success(clcheck::sys::CL_SUCCESS));
    /// ```
    #[inline(always)]
    fn is_success(self) -> bool {
        self.code() == CL_SUCCESS
    }

    /// The code's name, if it has one.
    ///
    /// ```
    /// assert_eq!(clcheck::StatusCode::name(-48), Some("CL_INVALID_KERNEL"));
    /// ```
    fn name(self) -> Option<&'static str>;

    /// What the code means, in one line. By default OpenCL's meaning, if [`name`](Self::name)
    /// is one of OpenCL's.
    ///
    /// ```
    /// assert!(clcheck::StatusCode::description(-48).unwrap().contains("kernel"));
    /// ```
    fn description(self) -> Option<&'static str> {
        Status::from_name(self.name()?)?.description()
    }
}

impl StatusCode for cl_int {
    #[inline(always)]
    fn code(self) -> cl_int {
        self
    }
    fn name(self) -> Option<&'static str> {
        Status(self).name()
    }
    fn description(self) -> Option<&'static str> {
        Status(self).description()
    }
}

impl StatusCode for Status {
    #[inline(always)]
    fn code(self) -> cl_int {
        self.0
    }
    fn name(self) -> Option<&'static str> {
        Status::name(self)
    }
    fn description(self) -> Option<&'static str> {
        Status::description(self)
    }
}

/// Any [`StatusCode`], without its type.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    pub number: cl_int,
    pub name: Option<&'static str>,
    pub description: Option<&'static str>,
}

impl Code {
    pub fn of(status: impl StatusCode) -> Code {
        Code { number: status.code(), name: status.name(), description: status.description() }
    }

    /// False for another library's code that shares its number with one of OpenCL's.
    pub fn is_opencl(self) -> bool {
        let status = Status(self.number);
        self.name == status.name()
            && (self.name.is_some() || self.description == status.description())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.name {
            Some(name) => name,
            None if self.number == NVIDIA_KERNEL_FAULT && self.is_opencl() => "NVIDIA kernel fault",
            None => "unknown status",
        };
        write!(f, "{name} ({})", self.number)
    }
}
