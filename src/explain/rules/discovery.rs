//! Finding platforms and devices, and what a device's queues can do.

use super::words::{flag_names, listed, named};
use super::{found, Evidence, Explanation, Rule};
use crate::explain::library::INSTALL_A_DRIVER;
use crate::query::{devices_of, Live};
use crate::sys::*;
use std::path::PathBuf;

pub(super) const RULES: &[Rule] = &[
    Rule("clGetPlatformIDs", &[CL_PLATFORM_NOT_FOUND_KHR], no_driver),
    Rule("clGetDeviceIDs clCreateContextFromType", &[CL_DEVICE_NOT_FOUND], no_such_device),
    Rule(
        "clGetDeviceIDs clCreateContextFromType",
        &[CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND],
        not_a_device_type,
    ),
    Rule(
        "clCreateCommandQueue clCreateCommandQueueWithProperties",
        &[CL_INVALID_QUEUE_PROPERTIES, CL_INVALID_VALUE],
        queue_properties,
    ),
];

const DEVICE_TYPES: &[(u64, &str)] = named![
    CL_DEVICE_TYPE_CPU,
    CL_DEVICE_TYPE_GPU,
    CL_DEVICE_TYPE_ACCELERATOR,
    CL_DEVICE_TYPE_CUSTOM
];

fn no_driver(_: &Evidence<'_>) -> Option<Explanation> {
    let variable = |name| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(|value| (name, PathBuf::from(value)))
    };
    let mut places = match variable("OCL_ICD_VENDORS").or_else(|| variable("OPENCL_VENDOR_PATH")) {
        Some((name, path)) => format!("{name} sends it to {}", describe(path)),
        None if cfg!(windows) => r"loaders look in the display drivers' registry keys and in HKLM\SOFTWARE\Khronos\OpenCL\Vendors".into(),
        None => format!("loaders look in {}", describe("/etc/OpenCL/vendors".into())),
    };
    if let Some((name, files)) = variable("OCL_ICD_FILENAMES") {
        places += &format!("; {name} names `{}`", files.display());
    }
    found(format!("the OpenCL loader found no working driver; {places}"), INSTALL_A_DRIVER)
}

fn describe(vendors: PathBuf) -> String {
    let contents = match std::fs::read_dir(&vendors) {
        Ok(entries) => {
            let names =
                entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
            let mut files: Vec<String> = names.filter(|name| name.ends_with(".icd")).collect();
            files.sort();
            match files.is_empty() {
                true => "holds no .icd file".into(),
                false => format!("holds {}", listed(files.into_iter())),
            }
        }
        Err(_) if vendors.is_file() => "is a file".into(),
        Err(error) => format!("cannot be listed ({error})"),
    };
    format!("`{}`, which {contents}", vendors.display())
}

fn no_such_device(call: &Evidence<'_>) -> Option<Explanation> {
    let wanted = call.number("device_type")?;
    let platform = call.handle("platform").or_else(|| platform_in_properties(call));
    let title = platform.and_then(|platform| platform.label(CL_PLATFORM_NAME).ok());
    let title = title.map_or("the platform".into(), |name| format!("platform `{name}`"));
    let devices = devices_of(platform).ok()?;
    if devices.is_empty() {
        return found(
            format!("{title} has no device at all"),
            "try the other platforms that clGetPlatformIDs lists",
        );
    }
    let types: Vec<u64> =
        devices.iter().map(|device| device.value(CL_DEVICE_TYPE).ok()).collect::<Option<_>>()?;
    let wanted_names = flag_names(wanted, DEVICE_TYPES);
    if wanted_names.is_empty() || types.iter().any(|ty| ty & wanted != 0) {
        return None;
    }
    let described = devices.iter().zip(&types).map(|(device, &ty)| {
        format!("`{}` ({})", device.name(), flag_names(ty, DEVICE_TYPES).join(" | "))
    });
    found(
        format!(
            "{title} has no device of type {}; it has {}",
            wanted_names.join(" | "),
            listed(described)
        ),
        "ask for CL_DEVICE_TYPE_ALL, or try the other platforms that clGetPlatformIDs lists",
    )
}

fn platform_in_properties(call: &Evidence<'_>) -> Option<Live<cl_platform_id>> {
    // SAFETY: clCreateContextFromType takes such a list, and that key's value is a platform.
    unsafe { call.accepted(property(call, CL_CONTEXT_PLATFORM)? as cl_platform_id) }
}

/// # Safety
/// The function's `properties` is null, or keys and values of type `T` up to a zero key.
unsafe fn property<T: Copy + Default + PartialEq>(call: &Evidence<'_>, wanted: T) -> Option<T> {
    let mut words = call.elements::<T>("properties", u64::MAX)?;
    loop {
        let (key, value) = (words.next().filter(|&key| key != T::default())?, words.next()?);
        if key == wanted {
            return Some(value);
        }
    }
}

fn not_a_device_type(call: &Evidence<'_>) -> Option<Explanation> {
    let ty = call.number("device_type")?;
    (ty % (CL_DEVICE_TYPE_CUSTOM << 1) == 0).then_some(())?;
    found(
        format!("`device_type` is {ty:#x}, which is no device type"),
        "pass a CL_DEVICE_TYPE_ constant, such as CL_DEVICE_TYPE_ALL",
    )
}

fn queue_properties(call: &Evidence<'_>) -> Option<Explanation> {
    const PROPERTIES: &[(u64, &str)] =
        named![CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE];
    let device = call.handle::<_cl_device_id>("device")?;
    let asked = match call.function {
        "clCreateCommandQueue" => call.number("properties")?,
        // SAFETY: the other function takes such a list.
        _ => unsafe { property(call, u64::from(CL_QUEUE_PROPERTIES)) }?,
    };
    // The query below describes queues on the host.
    (asked & CL_QUEUE_ON_DEVICE == 0).then_some(())?;
    let missing = asked & !device.value::<u64>(CL_DEVICE_QUEUE_PROPERTIES).ok()?;
    let names = match flag_names(missing, PROPERTIES) {
        _ if missing == 0 => return None,
        names if names.is_empty() => format!("{missing:#x}"),
        names => names.join(" | "),
    };
    found(
        format!("device `{}` does not offer the queue property {names}", device.name()),
        "leave it out; CL_DEVICE_QUEUE_PROPERTIES lists those that it offers",
    )
}
