//! Gives each constant the type of the place it goes.
//!
//! The tables pair a type with patterns over names without their `CL_`. The first match wins.

use bindgen::callbacks::{Token, TokenKind};

/// Constants that C computes with a builtin, or that depend on the pointer width.
pub const HANDWRITTEN: [(&str, &str, &str); 6] = [
    ("CL_HUGE_VAL", "cl_double", "f64::INFINITY"),
    ("CL_HUGE_VALF", "cl_float", "f32::INFINITY"),
    ("CL_INFINITY", "cl_float", "f32::INFINITY"),
    ("CL_NAN", "cl_float", "f32::NAN"),
    ("CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM", "usize", "usize::MAX"),
    (
        "CL_ICD2_TAG_KHR",
        "isize",
        "(if isize::BITS == 32 { 0x434C3331_i64 } else { 0x4F50454E434C3331 }) as isize",
    ),
];

/// Macros for the preprocessor alone, with no meaning in Rust.
const PREPROCESSOR_ONLY: &str = "TARGET_OPENCL_VERSION VERSION_*_0 VERSION_*_1 VERSION_*_2 \
    HAS_NAMED_VECTOR_FIELDS HAS_HI_LO_VECTOR_FIELDS ENABLE_BETA_EXTENSIONS";

/// Tried first for macros that are written as a shift.
#[rustfmt::skip]
const FLAGS: &[(&str, &str)] = &[
    ("cl_uint", "AVC_ME_* VERSION_*"),
    ("cl_device_type", "DEVICE_TYPE_*"),
    ("cl_device_fp_config", "FP_*"),
    ("cl_device_exec_capabilities", "EXEC_*"),
    ("cl_device_affinity_domain", "DEVICE_AFFINITY_DOMAIN_*"),
    ("cl_device_svm_capabilities_arm", "DEVICE_SVM_*_ARM"),
    ("cl_device_svm_capabilities", "DEVICE_SVM_*"),
    ("cl_device_atomic_capabilities", "DEVICE_ATOMIC_*"),
    ("cl_device_device_enqueue_capabilities", "DEVICE_QUEUE_*"),
    ("cl_device_controlled_termination_capabilities_arm", "DEVICE_CONTROLLED_TERMINATION_*"),
    ("cl_device_feature_capabilities_intel", "DEVICE_FEATURE_FLAG_*"),
    ("cl_device_fp_atomic_capabilities_ext", "DEVICE_*_FP_ATOMIC_*"),
    ("cl_device_integer_dot_product_capabilities_khr", "DEVICE_INTEGER_DOT_PRODUCT_*_KHR"),
    ("cl_device_integer_dot_product_capabilities", "DEVICE_INTEGER_DOT_PRODUCT_*"),
    ("cl_device_kernel_clock_capabilities_khr", "DEVICE_KERNEL_CLOCK_*"),
    ("cl_device_scheduling_controls_capabilities_arm", "DEVICE_SCHEDULING_*_ARM"),
    ("cl_device_scheduling_controls_capabilities_img", "DEVICE_WORK_GROUP_*_IMG"),
    ("cl_device_terminate_capability_khr", "DEVICE_TERMINATE_*"),
    ("cl_context_memory_initialize_khr", "CONTEXT_MEMORY_INITIALIZE_*"),
    ("cl_diagnostic_verbose_level_intel", "CONTEXT_DIAGNOSTICS_*"),
    ("cl_context_safety_properties_img", "CONTEXT_*_IMG"),
    ("cl_command_queue_capabilities_intel", "QUEUE_CAPABILITY_*"),
    ("cl_queue_priority_khr", "QUEUE_PRIORITY_*"),
    ("cl_queue_throttle_khr", "QUEUE_THROTTLE_*"),
    ("cl_command_queue_properties", "QUEUE_*"),
    ("cl_mem_alloc_flags_intel", "MEM_ALLOC_*_INTEL"),
    ("cl_mem_properties", "MEM_ALLOC_*_IMG"),
    ("cl_svm_mem_flags_arm", "MEM_SVM_*_ARM"),
    ("cl_svm_mem_flags", "MEM_SVM_*"),
    ("cl_mem_flags", "MEM_*"),
    ("cl_mem_migration_flags_ext", "MIGRATE_*_EXT"),
    ("cl_mem_migration_flags", "MIGRATE_*"),
    ("cl_map_flags", "MAP_*"),
    ("cl_kernel_arg_type_qualifier", "KERNEL_ARG_TYPE_*"),
    ("cl_device_unified_shared_memory_capabilities_intel", "UNIFIED_SHARED_MEMORY_*"),
    ("cl_bitfield", "*"),
];

/// Tried first for negative values. Those that match nothing are status codes.
#[rustfmt::skip]
const NEGATIVE: &[(&str, &str)] = &[
    ("cl_build_status", "BUILD_NONE BUILD_ERROR BUILD_IN_PROGRESS"),
    ("cl_device_partition_property", "PARTITION_BY_NAMES_LIST_END_INTEL"),
    ("cl_device_partition_property_ext", "PARTITION_BY_NAMES_LIST_END_EXT"),
    ("cl_char", "CHAR_MIN SCHAR_MIN"),
    ("cl_short", "SHRT_MIN"),
    ("cl_long", "LONG_MIN"),
    ("cl_ulong", "ULONG_MAX"),
    ("cl_int", "*"),
];

#[rustfmt::skip]
const FRACTIONAL: &[(&str, &str)] = &[
    ("cl_float", "FLT_* HALF_* MAXFLOAT M_*_F"),
    ("cl_double", "*"),
];

#[rustfmt::skip]
const OTHERS: &[(&str, &str)] = &[
    ("cl_version", "*_EXTENSION_VERSION"),
    ("cl_int", "SUCCESS ECC_RECOVERED_IMG *GRALLOC_RESOURCE_* INVALID_*"),
    ("cl_int", "COMPLETE RUNNING SUBMITTED QUEUED"),
    ("cl_int", "CHAR_BIT INT_MAX *_DIG *_EXP *_RADIX"),
    ("cl_char", "CHAR_MAX SCHAR_MAX"),
    ("cl_uchar", "UCHAR_MAX"),
    ("cl_short", "SHRT_MAX"),
    ("cl_ushort", "USHRT_MAX"),
    ("cl_long", "LONG_MAX"),
    ("cl_bool", "TRUE FALSE BLOCKING NON_BLOCKING"),
    ("usize", "UUID_SIZE* LUID_SIZE* *_MAX_NAME_SIZE*"),
    ("cl_platform_info", "PLATFORM_*"),
    ("cl_icdl_info", "ICDL_*"),
    ("cl_khronos_vendor_id", "KHRONOS_VENDOR_ID_*"),

    ("cl_device_type", "DEVICE_TYPE_ALL"),
    ("cl_device_mem_cache_type", "NONE READ_ONLY_CACHE READ_WRITE_CACHE"),
    ("cl_device_local_mem_type", "LOCAL GLOBAL"),
    ("cl_device_partition_property_ext", "DEVICE_PARTITION_EQUALLY_EXT DEVICE_PARTITION_BY_*_EXT \
        AFFINITY_DOMAIN_*_EXT PROPERTIES_LIST_END_EXT PARTITION_BY_*_EXT"),
    ("cl_device_partition_property", "DEVICE_PARTITION_EQUALLY DEVICE_PARTITION_BY_*"),
    ("cl_device_info", "DEVICE_* DRIVER_*"),

    ("cl_context_info", "CONTEXT_REFERENCE_COUNT CONTEXT_DEVICES CONTEXT_PROPERTIES \
        CONTEXT_NUM_DEVICES CONTEXT_PERF_HINT_QCOM"),
    ("cl_diagnostic_verbose_level_intel", "CONTEXT_DIAGNOSTICS_*"),
    ("cl_context_properties", "CONTEXT_* PRINTF_*_ARM GL_CONTEXT_KHR *_DISPLAY_KHR WGL_HDC_KHR \
        CGL_SHAREGROUP_KHR"),
    ("cl_perf_hint_qcom", "PERF_HINT_*"),

    ("cl_command_queue_capabilities_intel", "QUEUE_DEFAULT_CAPABILITIES_INTEL"),
    ("cl_queue_properties", "QUEUE_*_KHR QUEUE_*_ARM QUEUE_*_INTEL COMMAND_QUEUE_*_IMG"),
    ("cl_command_queue_info", "QUEUE_*"),

    ("cl_mem_object_type", "MEM_OBJECT_*"),
    ("cl_mem_properties", "MEM_ALLOC_FLAGS_IMG MEM_DEVICE_HANDLE_LIST_* MEM_DEVICE_ID_INTEL \
        MEM_DEVICE_PRIVATE_ADDRESS_EXT MEM_LOCALLY_UNCACHED_RESOURCE_INTEL"),
    ("cl_mem_properties_intel", "MEM_ALLOC_FLAGS_INTEL MEM_CHANNEL_INTEL \
        MEM_ALLOC_BUFFER_LOCATION_INTEL"),
    ("cl_mem_info_intel", "MEM_ALLOC_*_INTEL"),
    ("cl_unified_shared_memory_type_intel", "MEM_TYPE_*_INTEL"),
    ("cl_uint", "MEM_*_QCOM"),
    ("cl_mem_info", "MEM_*"),
    ("cl_buffer_create_type", "BUFFER_CREATE_TYPE_*"),
    ("cl_import_properties_arm", "IMPORT_*_ARM"),
    ("cl_external_memory_handle_type_khr", "EXTERNAL_MEMORY_HANDLE_*"),
    ("cl_pipe_info", "PIPE_*"),

    ("cl_channel_order", "R A RG RA RGB RGBA BGRA ARGB ABGR Rx RGx RGBx sRGB* sBGRA INTENSITY \
        LUMINANCE DEPTH DEPTH_STENCIL NV12* NV21* YV12* YUYV_* UYVY_* YVYU_* VYUY_*"),
    ("cl_channel_type", "SNORM_* UNORM_* SIGNED_* UNSIGNED_* HALF_FLOAT FLOAT"),
    ("cl_image_pitch_info_qcom", "IMAGE_*_QCOM"),
    ("cl_image_requirements_info_ext", "IMAGE_REQUIREMENTS_*"),
    ("cl_image_info", "IMAGE_*"),
    ("cl_mipmap_filter_mode_img", "MIPMAP_FILTER_*"),
    ("cl_addressing_mode", "ADDRESS_*"),
    ("cl_filter_mode", "FILTER_*"),
    ("cl_sampler_properties", "SAMPLER_*_KHR"),
    ("cl_sampler_info", "SAMPLER_*"),

    ("cl_build_status", "BUILD_SUCCESS"),
    ("cl_program_binary_type", "PROGRAM_BINARY_TYPE_*"),
    ("cl_program_build_info", "PROGRAM_BUILD_* PROGRAM_BINARY_TYPE"),
    ("cl_program_info", "PROGRAM_*"),

    ("cl_kernel_arg_info", "KERNEL_ARG_*_QUALIFIER KERNEL_ARG_TYPE_NAME KERNEL_ARG_NAME"),
    ("cl_kernel_arg_address_qualifier", "KERNEL_ARG_ADDRESS_*"),
    ("cl_kernel_arg_access_qualifier", "KERNEL_ARG_ACCESS_*"),
    ("cl_kernel_arg_type_qualifier", "KERNEL_ARG_TYPE_*"),
    ("cl_kernel_exec_info_arm", "KERNEL_EXEC_INFO_SVM_*_ARM"),
    ("cl_kernel_exec_info", "KERNEL_EXEC_INFO_*"),
    ("cl_kernel_sub_group_info", "KERNEL_*SUB_GROUP*"),
    ("cl_kernel_work_group_info", "KERNEL_*WORK_* KERNEL_*_MEM_SIZE* KERNEL_ALLOCATIONS_*"),
    ("cl_kernel_info", "KERNEL_*"),

    ("cl_event_info", "EVENT_*"),
    ("cl_profiling_info", "PROFILING_*"),
    ("cl_command_termination_reason_arm", "COMMAND_TERMINATION_*"),
    // Provisional, and only present on request.
    ("cl_properties", "COMMAND_BUFFER_FLAGS_KHR *MUTABLE_DISPATCH_ASSERTS_KHR \
        MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR"),
    ("cl_uint", "COMMAND_BUFFER_*"),
    ("cl_command_type", "COMMAND_*"),

    ("cl_semaphore_type_khr", "SEMAPHORE_TYPE_BINARY_KHR"),
    ("cl_external_semaphore_handle_type_khr", "SEMAPHORE_HANDLE_*"),
    ("cl_semaphore_properties_khr", "SEMAPHORE_TYPE_KHR SEMAPHORE_DEVICE_HANDLE_* \
        SEMAPHORE_EXPORT_HANDLE_*"),
    ("cl_semaphore_info_khr", "SEMAPHORE_*"),
    ("cl_accelerator_type_intel", "ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL"),
    ("cl_accelerator_info_intel", "ACCELERATOR_*"),
    ("cl_gl_context_info", "*_FOR_GL_CONTEXT_KHR"),
    ("cl_gl_object_type", "GL_OBJECT_*"),
    ("cl_gl_texture_info", "GL_*"),
    ("cl_egl_image_properties_khr", "EGL_*"),
    ("cl_uint", "*"),
];

/// The type and value to declare for one of bindgen's constants, or `None` to leave it out.
pub fn retype(name: &str, value: &str, shifted: bool) -> Option<(&'static str, String)> {
    let handwritten = HANDWRITTEN.iter().any(|constant| constant.0 == name);
    let name = name.strip_prefix("CL_")?;
    if handwritten || matches_any(PREPROCESSOR_ONLY, name) {
        return None;
    }
    if let Some(text) = value.strip_prefix("b\"") {
        let text = text.strip_suffix("\\0\"").filter(|text| !text.contains("\\x"))?;
        return Some(("&str", format!("\"{text}\"")));
    }
    let Ok(number) = value.parse::<i128>() else {
        let number: f64 = value.parse().ok()?;
        return Some(match look_up(FRACTIONAL, name)? {
            "cl_float" => ("cl_float", format!("{:e}", number as f32)),
            other => (other, format!("{number:e}")),
        });
    };
    let table = match number {
        _ if shifted => FLAGS,
        ..0 => NEGATIVE,
        _ => OTHERS,
    };
    let mut ty = look_up(table, name)?;
    if table == OTHERS && number > u32::MAX.into() && ty != "cl_long" {
        ty = "cl_ulong";
    }
    let value = match ty {
        "cl_char" | "cl_short" | "cl_int" | "cl_long" | "cl_build_status" | "usize" => {
            number.to_string()
        }
        // bindgen computes in `i64`, so an unsigned value with its top bit set arrives negative.
        _ if number < 0 && ty != "cl_device_partition_property" => format!("{:#X}", number as u64),
        _ if number < 256 => number.to_string(),
        _ => format!("{number:#X}"),
    };
    Some((ty, value))
}

/// Rewrites a macro's tokens so that bindgen can compute it, and does not drop it.
pub fn make_evaluable(tokens: &mut Vec<Token>) {
    let text = |token: &Token| String::from_utf8_lossy(&token.raw).into_owned();
    let is_cast = |three: &[Token]| {
        text(&three[0]) == "(" && text(&three[1]).starts_with("cl_") && text(&three[2]) == ")"
    };
    while let Some(start) = tokens.windows(3).position(is_cast) {
        tokens.drain(start..start + 3);
    }

    // bindgen cannot read a negative exponent.
    for token in tokens.iter_mut().filter(|token| token.kind == TokenKind::Literal) {
        let literal = text(token);
        if let (true, Ok(number)) =
            (literal.contains("e-"), literal.trim_end_matches('f').parse::<f64>())
        {
            token.raw = number.to_string().into_bytes().into();
        }
    }

    if let [_, function, _, major, _, minor, _, patch, _] = &tokens[..] {
        let parts = [major, minor, patch].map(|token| text(token).parse::<u32>());
        if let ("CL_MAKE_VERSION", [Ok(major), Ok(minor), Ok(patch)]) = (&*text(function), parts) {
            let raw = (major << 22 | minor << 12 | patch).to_string().into_bytes().into();
            tokens.truncate(1);
            tokens.push(Token { kind: TokenKind::Literal, raw });
        }
    }
}

fn look_up(table: &[(&'static str, &str)], name: &str) -> Option<&'static str> {
    let row = table.iter().find(|(_, patterns)| matches_any(patterns, name));
    row.map(|(ty, _)| *ty)
}

fn matches_any(patterns: &str, name: &str) -> bool {
    patterns.split_whitespace().any(|pattern| matches(pattern, name))
}

/// `*` stands for any run of characters.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let Some(rest) = name.strip_prefix(head) else {
        return false;
    };
    (0..=rest.len()).any(|skip| rest.get(skip..).is_some_and(|rest| matches(tail, rest)))
}
