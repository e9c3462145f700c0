/* What the bindings are generated from: the Khronos headers, and below them what the
 * Khronos registry defines but packaged headers do not have yet. */

/* Left undefined, CL_TARGET_OPENCL_VERSION is the newest version that the headers know. */
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_USE_DEPRECATED_OPENCL_3_0_APIS

#include <CL/cl.h>
#if __has_include(<CL/cl_ext.h>)
#include <CL/cl_ext.h>
#endif
#if __has_include(<CL/cl_gl.h>)
#include <CL/cl_gl.h>
#endif
#if __has_include(<CL/cl_egl.h>)
#include <CL/cl_egl.h>
#endif

/* Older headers declare provisional extensions unasked, so the generator filters them out
 * unless it sees this macro. */
#ifdef CL_ENABLE_BETA_EXTENSIONS
#define CLCHECK_KEEP_PROVISIONAL 1
#endif

#ifndef CL_KHRONOS_VENDOR_ID_POCL
#define CL_KHRONOS_VENDOR_ID_POCL 0x10006
#endif

/* Newer headers lost this type. C allows older ones to have declared it already. */
typedef cl_uint cl_command_termination_reason_arm;

#ifndef CL_VERSION_3_1
#define CL_UUID_SIZE 16
#define CL_LUID_SIZE 8
#define CL_DEVICE_MAX_WORK_GROUP_SIZES 0x1005
#define CL_DEVICE_UUID 0x106A
#define CL_DRIVER_UUID 0x106B
#define CL_DEVICE_LUID_VALID 0x106C
#define CL_DEVICE_LUID 0x106D
#define CL_DEVICE_NODE_MASK 0x106E
#define CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES 0x1073
#define CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT 0x1074
#define CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED 0x1075
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES 0x12BB

typedef cl_bitfield cl_device_integer_dot_product_capabilities;
#define CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED (1 << 0)
#define CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT (1 << 1)

typedef struct _cl_device_integer_dot_product_acceleration_properties {
    cl_bool signed_accelerated;
    cl_bool unsigned_accelerated;
    cl_bool mixed_signedness_accelerated;
    cl_bool accumulating_saturating_signed_accelerated;
    cl_bool accumulating_saturating_unsigned_accelerated;
    cl_bool accumulating_saturating_mixed_signedness_accelerated;
} cl_device_integer_dot_product_acceleration_properties;

extern cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size,
    size_t *suggested_local_work_size);
#endif

#ifndef cl_khr_icd_unloadable
#define CL_KHR_ICD_UNLOADABLE_EXTENSION_NAME "cl_khr_icd_unloadable"
#define CL_PLATFORM_UNLOADABLE_KHR 0x0921
#endif

#ifndef cl_img_safety_mechanisms
#define CL_IMG_SAFETY_MECHANISMS_EXTENSION_NAME "cl_img_safety_mechanisms"
#define CL_CONTEXT_SAFETY_PROPERTIES_IMG 0x40D9
#define CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG 0x40DA
#define CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG 0x40DB
#define CL_DEVICE_SAFETY_MEM_SIZE_IMG 0x40DC
#define CL_ECC_RECOVERED_IMG 0x40DD
#define CL_PAGE_FAULT_IMG -1127
#define CL_SAFETY_FAULT_IMG -1128
#define CL_GENERAL_FAULT_IMG -1129
#define CL_ECC_UNRECOVERED_IMG -1130

typedef cl_bitfield cl_context_safety_properties_img;
#define CL_CONTEXT_WORKGROUP_PROTECTION_IMG (1 << 0)
#define CL_CONTEXT_ENHANCED_EVENT_EXECUTION_STATUS_IMG (1 << 1)
#endif

#ifndef cl_img_scheduling_controls
#define CL_IMG_SCHEDULING_CONTROLS_EXTENSION_NAME "cl_img_scheduling_controls"
#define CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG 0x4222
#define CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_SCHEDULING_ALGORITHM_IMG 0x4223
#define CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_ARBITRATION_ALGORITHM_IMG 0x4224
#define CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_EXECUTE_COUNT_IMG 0x422B

typedef cl_bitfield cl_device_scheduling_controls_capabilities_img;
#define CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_LINEAR_ORDER_IMG (1 << 0)
#define CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_MORTON_ORDER_IMG (1 << 1)
#define CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_TWOD_MORTON_ORDER_IMG (1 << 2)
#define CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_THREED_MORTON_ORDER_IMG (1 << 3)
#define CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_TASK_DEMAND_IMG (1 << 8)
#define CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_ROUND_ROBIN_IMG (1 << 9)
#define CL_DEVICE_WORK_GROUP_EXECUTE_COUNT_IMG (1 << 10)
#endif

/* Its struct needs a type of cl_intel_unified_shared_memory. */
#if !defined(cl_intel_kernel_allocations_info) && defined(cl_intel_unified_shared_memory)
#define CL_INTEL_KERNEL_ALLOCATIONS_INFO_EXTENSION_NAME "cl_intel_kernel_allocations_info"
#define CL_KERNEL_ALLOCATIONS_INFO_INTEL 0x425A

typedef struct _cl_kernel_allocation_info_intel {
    void *base;
    size_t size;
    cl_unified_shared_memory_type_intel type;
    cl_int arg_index;
} cl_kernel_allocation_info_intel;
#endif
