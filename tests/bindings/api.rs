use clcheck::sys::*;

#[test]
fn vectors_convert_and_print() {
    let vector = cl_float4::from([1.0, 2.0, 3.0, 4.0]);
    assert_eq!((vector.s[2], <[f32; 4]>::from(vector)), (3.0, [1.0, 2.0, 3.0, 4.0]));
    assert_eq!(cl_int3::from([1, 2, 3]), cl_int4 { s: [1, 2, 3, 0] });
    assert_eq!(<[i32; 3]>::from(cl_int3::from([1, 2, 3])), [1, 2, 3]);
    assert_eq!(format!("{:?}", cl_uchar2::default()), "cl_uchar2 { s: [0, 0] }");
}

#[test]
fn an_image_description_has_both_names_for_its_last_field() {
    let description = cl_image_desc { buffer: 8 as cl_mem, ..Default::default() };
    assert_eq!((description.mem_object, description.image_width), (8 as cl_mem, 0));
    assert!(format!("{description:?}").contains("buffer: 0x8"));
}

#[test]
fn constants_and_functions_have_the_types_of_their_places() {
    fn type_of<T>(_: T) -> &'static str {
        std::any::type_name::<T>()
    }
    let types = [
        type_of(CL_SUCCESS),
        type_of(CL_MEM_READ_WRITE),
        type_of(CL_CONTEXT_PLATFORM),
        type_of(CL_FLT_MAX),
        type_of(CL_UUID_SIZE),
    ];
    assert_eq!(types, ["i32", "u64", "isize", "f32", "usize"]);
    let _: unsafe extern "system" fn(cl_command_queue) -> cl_int = clFinish;
    let _: clIcdGetPlatformIDsKHR_fn = Some(clIcdGetPlatformIDsKHR);
}
