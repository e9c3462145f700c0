use crate::common::{assert_contains, child::Child};
use crate::device::{Cl, Driver};
use clcheck::{context_notify, extension_fn, has_extension, sys::*, try_check};
use std::ptr::{null, null_mut};

#[test]
fn has_extension_matches_whole_names() {
    let cl = Cl::open();
    let has = |name: &str| unsafe { has_extension(cl.device, name) }.unwrap();
    let listed = cl.device_text(CL_DEVICE_EXTENSIONS);
    assert!(listed.split_whitespace().all(has));
    assert!(has(CL_KHR_BYTE_ADDRESSABLE_STORE_EXTENSION_NAME));
    assert!(!["", " ", "cl_khr_byte", "byte_addressable_store", &listed].into_iter().any(has));
    assert_eq!(
        unsafe { has_extension(null_mut(), "cl_khr_fp64") }.unwrap_err().code(),
        Some(CL_INVALID_DEVICE)
    );
}

#[test]
fn extension_fn_gives_a_typed_pointer_that_works() {
    let cl = Cl::open();
    let list = unsafe { extension_fn!(cl.platform, clIcdGetPlatformIDsKHR) };
    // Oclgrind hands out no extension function at all.
    if cl.driver == Driver::Oclgrind {
        return assert_contains(
            &list.unwrap_err().to_string(),
            &["`Oclgrind` has no extension function"],
        );
    }
    let list: unsafe extern "system" fn(cl_uint, *mut cl_platform_id, *mut cl_uint) -> cl_int =
        list.unwrap();
    let mut platform = null_mut();
    unsafe { try_check!(list(1, &mut platform, null_mut())) }.unwrap();
    assert_eq!(platform, cl.platform);

    if cl.driver == Driver::Intel {
        unsafe {
            let allocate = extension_fn!(cl.platform, clHostMemAllocINTEL).unwrap();
            let memory = try_check!(allocate(cl.context, null(), 64, 0, _)).unwrap();
            assert!(!memory.is_null());
            try_check!(extension_fn!(cl.platform, clMemFreeINTEL).unwrap()(cl.context, memory))
                .unwrap();
        }
    }
}

#[test]
fn a_function_that_is_not_there_is_an_error_that_names_it() {
    let cl = Cl::open();
    let error = unsafe { extension_fn!(cl.platform, clImportMemoryARM) }.unwrap_err();
    assert_contains(
        &error.to_string(),
        &["has no extension function `clImportMemoryARM`", file!()],
    );
    assert_contains(
        &unsafe { extension_fn!(null_mut(), clImportMemoryARM) }.unwrap_err().to_string(),
        &["clImportMemoryARM", "null platform"],
    );

    // No loader exports it, so this would be a link error with other bindings.
    let error = unsafe { try_check!(clImportMemoryARM(cl.context, 0, null(), null_mut(), 0, _)) }
        .unwrap_err();
    assert_eq!(error.code(), Some(CL_INVALID_OPERATION));
    assert_contains(
        &format!("{error:#}"),
        &["has no function `clImportMemoryARM`", "extension_fn!(platform, clImportMemoryARM)"],
    );
}

#[test]
fn context_notify_prints_the_drivers_messages() {
    let child = Child::new(|_| unsafe {
        context_notify(null(), null(), 0, null_mut());
        context_notify(c"two\nlines \x1b[2J \xFF".as_ptr(), null(), 0, null_mut());
        let cl = Cl::open();
        let context = cl.own(
            try_check!(clCreateContext(null(), 1, &cl.device, Some(context_notify), null_mut(), _)),
            clReleaseContext,
        );
        try_check!(clCreateBuffer(context, 0, 0, null_mut(), _)).unwrap_err();
    });
    let text = child.returns("");
    assert!(
        text.starts_with("OpenCL driver: two\nOpenCL driver: lines \\u{1b}[2J \u{fffd}\n"),
        "{text}"
    );
    if Cl::open().driver == Driver::Oclgrind {
        assert_contains(&text, &["OpenCL driver: Oclgrind", "CL_INVALID_BUFFER_SIZE"]);
    }
}
