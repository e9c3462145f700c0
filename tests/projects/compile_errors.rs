use crate::common::{assert_contains, stderr};
use crate::{Project, WITHOUT_BINDGEN};

fn refused(cases: &[(&str, &[&str])]) {
    let project = Project::new(WITHOUT_BINDGEN);
    for (statement, parts) in cases {
        let main = format!(
            "#![allow(warnings)]\nuse clcheck::{{*, sys::*}}; use std::ptr::null_mut;\nfn main() {{}}\n\
             fn f(context: cl_context, queue: cl_command_queue, asserts: kernel_assert::AssertBuffer) {{ {statement}; }}"
        );
        let output = project.cargo("check", &main).output().unwrap();
        assert!(!output.status.success(), "this compiles: {statement}");
        assert_contains(&stderr(&output), parts);
    }
}

#[test]
fn a_handle_without_the_placeholder_says_what_to_write() {
    let advice: &[&str] = &["is not a status code", "write `_` in place of its last argument"];
    refused(&[
        ("unsafe { check!(clCreateUserEvent(context, &mut 0)) }", advice),
        ("unsafe { try_check!(clCreateUserEvent(context, null_mut())) }", advice),
        ("unsafe { check!(clCreateUserEvent(context)) }", advice),
    ]);
}

#[test]
fn no_macro_hides_unsafe() {
    let needs_unsafe: &[&str] = &["E0133"];
    refused(&[
        ("check!(clFinish(queue))", needs_unsafe),
        ("try_check!(clCreateUserEvent(context, _))", needs_unsafe),
        ("check_dtor!(clReleaseContext(context))", needs_unsafe),
        ("check!(*null_mut::<cl_int>())", needs_unsafe),
        ("check!(unsafe { clFinish(queue) }, \"{}\", *null_mut::<u8>())", needs_unsafe),
        ("check_build!(0, null_mut())", needs_unsafe),
        ("check_asserts!(asserts, queue)", needs_unsafe),
        ("extension_fn!(null_mut(), clIcdGetPlatformIDsKHR)", needs_unsafe),
        ("fatal!(\"{}\", clFinish(queue))", needs_unsafe),
    ]);
}

#[test]
fn a_queue_is_not_a_context() {
    refused(&[(
        "unsafe { check!(clReleaseContext(queue)) }",
        &["mismatched types", "_cl_context"],
    )]);
}
