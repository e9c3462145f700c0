//! Opens the OpenCL library at the first call, and finds its functions.

use super::{cl_int, CL_INVALID_OPERATION, CL_PLATFORM_NOT_FOUND_KHR};
use std::any::Any;
use std::cell::Cell;
use std::ffi::{c_void, OsString};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::OnceLock;

const USUAL_NAMES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_vendor = "apple") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL", "libOpenCL.dylib"]
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

/// Where a function's address is kept.
pub(crate) type Slot = AtomicPtr<c_void>;

pub(crate) struct Library {
    pub name: String,
    /// `None` for the library that the linker bound. It is never closed.
    opened: Option<libloading::Library>,
}

pub(crate) struct NoLibrary {
    /// `CLCHECK_LIBRARY` chose the only name that was tried.
    pub overridden: bool,
    /// Each name, with the system's reason for refusing it.
    pub tried: Vec<(String, String)>,
}

static LIBRARY: OnceLock<Result<Library, NoLibrary>> = OnceLock::new();

thread_local! {
    static LAST_MISSING: Cell<Option<&'static str>> = const { Cell::new(None) };
}

/// The outcome of opening the library, once a call has tried to.
pub(crate) fn outcome() -> Option<&'static Result<Library, NoLibrary>> {
    LIBRARY.get()
}

/// The function that this thread last called in vain, because the library lacks it.
pub(crate) fn take_last_missing() -> Option<&'static str> {
    LAST_MISSING.take()
}

#[inline(always)]
pub(super) fn target(slot: &Slot) -> *mut c_void {
    slot.load(Ordering::Acquire)
}

/// Points `slot` at the library's function, and returns it. Null if there is none.
///
/// This and `refuse` cannot unwind, which spares each of their 200 callers a landing pad.
#[cold]
#[allow(improper_ctypes_definitions)]
pub(super) extern "C" fn resolve(slot: &Slot, name: &'static str) -> *mut c_void {
    let Ok(library) = LIBRARY.get_or_init(open) else {
        return std::ptr::null_mut();
    };
    let address = library.address(name);
    match address.is_null() {
        true => LAST_MISSING.set(Some(name)),
        false => slot.store(address, Ordering::Release),
    }
    address
}

/// Fails a call that `resolve` found no function for. The result is the status if `R` is one,
/// and otherwise zero.
///
/// # Safety
/// `errcode_ret` is null or writable, and zero is a valid `R`.
pub(super) unsafe extern "C" fn refuse<R: Any>(errcode_ret: *mut cl_int) -> R {
    let code = match outcome() {
        Some(Ok(_)) => CL_INVALID_OPERATION,
        _ => CL_PLATFORM_NOT_FOUND_KHR,
    };
    if !errcode_ret.is_null() {
        errcode_ret.write(code);
    }
    let mut result: R = std::mem::zeroed();
    if let Some(status) = (&mut result as &mut dyn Any).downcast_mut() {
        *status = code;
    }
    result
}

impl Library {
    fn address(&self, name: &str) -> *mut c_void {
        let name = format!("{name}\0");
        match &self.opened {
            // SAFETY: the symbol is taken as a bare address, and the library stays open.
            Some(library) => unsafe { library.get(name.as_bytes()) }
                .map_or(std::ptr::null_mut(), |symbol| *symbol),
            // SAFETY: the name ends with a NUL.
            #[cfg(all(unix, feature = "linked"))]
            None => unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr().cast()) },
            #[cfg(not(all(unix, feature = "linked")))]
            None => std::ptr::null_mut(),
        }
    }
}

fn open() -> Result<Library, NoLibrary> {
    let linked = cfg!(feature = "linked");
    // Windows needs no such case: opening a DLL by name yields the one that is loaded.
    if linked && cfg!(unix) {
        return Ok(Library { name: "the linked OpenCL library".into(), opened: None });
    }

    let chosen = std::env::var_os("CLCHECK_LIBRARY")
        .filter(|name| !name.is_empty() && !linked && !is_privileged());
    let overridden = chosen.is_some();
    let names =
        chosen.map_or_else(|| USUAL_NAMES.iter().map(OsString::from).collect(), |name| vec![name]);
    let mut tried = Vec::new();
    for path in names {
        let name = path.to_string_lossy().into_owned();
        // SAFETY: this runs the library's initialisers, as linking it would. Whoever calls an
        // OpenCL function trusts the system's library, or the one that the user named.
        match unsafe { libloading::Library::new(&path) } {
            Ok(library) => return Ok(Library { name, opened: Some(library) }),
            Err(error) => {
                let reason = std::error::Error::source(&error).unwrap_or(&error).to_string();
                let reason =
                    reason.strip_prefix(&format!("{name}: ")).unwrap_or(&reason).to_owned();
                tried.push((name, reason));
            }
        }
    }
    Err(NoLibrary { overridden, tried })
}

/// A setuid process must not load code that its caller's environment names.
fn is_privileged() -> bool {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    {
        const AT_SECURE: std::ffi::c_ulong = 23;
        extern "C" {
            fn getauxval(key: std::ffi::c_ulong) -> std::ffi::c_ulong;
        }
        // SAFETY: the function accepts any key.
        unsafe { getauxval(AT_SECURE) != 0 }
    }
    #[cfg(all(unix, not(any(target_os = "linux", target_os = "android"))))]
    {
        extern "C" {
            fn getuid() -> u32;
            fn geteuid() -> u32;
            fn getgid() -> u32;
            fn getegid() -> u32;
        }
        // SAFETY: these functions have no preconditions.
        unsafe { getuid() != geteuid() || getgid() != getegid() }
    }
    #[cfg(not(unix))]
    false
}
