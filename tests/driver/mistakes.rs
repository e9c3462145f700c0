//! The table of mistakes: how to make each, the facts that its explanation must have, and the
//! drivers that do something else.

use crate::common::Scratch;
use crate::device::{Cl, Driver, Driver::*};
use clcheck::{sys::*, try_check, Error};
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use Instead::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instead {
    /// The call succeeds.
    Accepts,
    /// The driver kills the process, or hangs.
    Crashes,
    /// The call fails, and the driver's answers do not show why.
    Unexplained,
}

type Judge<'a> = &'a dyn Fn(&[String], &dyn Fn() -> Result<(), Error>);

pub struct Mistake {
    pub name: &'static str,
    pub make: fn(&Cl, Judge<'_>),
    except: &'static [(Driver, Instead)],
}

impl Mistake {
    pub fn on(&self, driver: Driver) -> Option<Instead> {
        self.except.iter().find(|(listed, _)| *listed == driver).map(|(_, instead)| *instead)
    }
}

/// Rows of `"name" [exceptions] { set-up } failing call => facts;`
macro_rules! table {
    ($cl:ident; $($name:literal [$($driver:ident $instead:ident),*] { $($setup:tt)* } $attempt:expr => $($fact:literal),+;)*) => {
        #[allow(unused_variables, unused_unsafe)]
        pub const MISTAKES: &[Mistake] = &[$(Mistake {
            name: $name,
            except: &[$(($driver, $instead)),*],
            make: |$cl, judge| unsafe {
                $($setup)*
                judge(&[$(format!($fact)),+], &|| $attempt.map(drop));
            },
        }),*];
    };
}

const EMPTY: &str = "kernel void k() {}";
const TYPED: &str = "typedef struct { int a, b, c; } Three;
    kernel void k(global float *data, int n, local float *scratch, float3 v, Three t) { *scratch = n + v.x + t.a; *data = *scratch; }";
const FIXED: &str = "kernel __attribute__((reqd_work_group_size(8, 2, 1))) void k() {}";
/// It needs so many registers that a GPU cannot run a full group of it.
const HUNGRY: &str = "kernel void k(global volatile float16 *p) {
    p += get_local_id(0) % 4;
    float16 a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6], h = p[7];
    if (a.x != 0) { p[0] = h; p[1] = g; p[2] = f; p[3] = e; p[4] = d; p[5] = c; p[6] = b; p[7] = a; } }";
const RGBA: cl_image_format =
    cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };
const ORIGIN: *const usize = [0_usize; 3].as_ptr();

/// Room for any transfer in the table.
fn host() -> *mut c_void {
    static mut HOST: [u64; 1024] = [0; 1024];
    (&raw mut HOST).cast()
}

/// Oclgrind's device is of every type but the custom one, which NVIDIA's driver does not know.
fn absent_type(cl: &Cl) -> cl_device_type {
    if cl.driver == Oclgrind {
        CL_DEVICE_TYPE_CUSTOM
    } else {
        CL_DEVICE_TYPE_ACCELERATOR
    }
}

unsafe fn create_buffer(
    cl: &Cl,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
) -> Result<cl_mem, Error> {
    try_check!(clCreateBuffer(cl.context, flags, size, host, _))
}

unsafe fn use_once(cl: &Cl, buffer: cl_mem) -> Result<(), Error> {
    let result = cl.read_range(buffer, 0, 4);
    clReleaseMemObject(buffer);
    result
}

unsafe fn sub_buffer(
    buffer: cl_mem,
    flags: cl_mem_flags,
    origin: usize,
    size: usize,
) -> Result<cl_mem, Error> {
    try_check!(clCreateSubBuffer(
        buffer,
        flags,
        CL_BUFFER_CREATE_TYPE_REGION,
        (&cl_buffer_region { origin, size } as *const cl_buffer_region).cast(),
        _
    ))
}

unsafe fn create_image(
    cl: &Cl,
    format: cl_image_format,
    image_width: usize,
    image_height: usize,
) -> Result<cl_mem, Error> {
    let description = cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE2D,
        image_width,
        image_height,
        ..Default::default()
    };
    try_check!(clCreateImage(cl.context, CL_MEM_READ_ONLY, &format, &description, null_mut(), _))
}

unsafe fn image(cl: &Cl, format: cl_image_format) -> cl_mem {
    cl.own(create_image(cl, format, 16, 8), clReleaseMemObject)
}

unsafe fn set(
    kernel: cl_kernel,
    index: cl_uint,
    size: usize,
    value: *const c_void,
) -> Result<(), Error> {
    try_check!(clSetKernelArg(kernel, index, size, value))
}

unsafe fn copy(
    cl: &Cl,
    source: cl_mem,
    target: cl_mem,
    from: usize,
    to: usize,
    size: usize,
) -> Result<(), Error> {
    try_check!(clEnqueueCopyBuffer(cl.queue, source, target, from, to, size, 0, null(), null_mut()))
}

unsafe fn fill(
    cl: &Cl,
    buffer: cl_mem,
    pattern: usize,
    offset: usize,
    size: usize,
) -> Result<(), Error> {
    try_check!(clEnqueueFillBuffer(
        cl.queue,
        buffer,
        host(),
        pattern,
        offset,
        size,
        0,
        null(),
        null_mut()
    ))
}

unsafe fn map(
    cl: &Cl,
    buffer: cl_mem,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
) -> Result<*mut c_void, Error> {
    try_check!(clEnqueueMapBuffer(
        cl.queue,
        buffer,
        CL_TRUE,
        flags,
        offset,
        size,
        0,
        null(),
        null_mut(),
        _
    ))
}

unsafe fn write(
    cl: &Cl,
    buffer: cl_mem,
    size: usize,
    count: cl_uint,
    events: *const cl_event,
) -> Result<(), Error> {
    try_check!(clEnqueueWriteBuffer(
        cl.queue,
        buffer,
        CL_TRUE,
        0,
        size,
        host(),
        count,
        events,
        null_mut()
    ))
}

unsafe fn read_rectangle(
    cl: &Cl,
    buffer: cl_mem,
    region: [usize; 3],
    row_pitch: usize,
) -> Result<(), Error> {
    try_check!(clEnqueueReadBufferRect(
        cl.queue,
        buffer,
        CL_TRUE,
        ORIGIN,
        ORIGIN,
        region.as_ptr(),
        row_pitch,
        0,
        0,
        0,
        host(),
        0,
        null(),
        null_mut()
    ))
}

unsafe fn launch(
    cl: &Cl,
    kernel: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
) -> Result<(), Error> {
    try_check!(clEnqueueNDRangeKernel(
        cl.queue,
        kernel,
        dimensions,
        offset,
        global,
        null(),
        0,
        null(),
        null_mut()
    ))
}

unsafe fn ended_event(cl: &Cl, status: cl_int) -> cl_event {
    let event = cl.user_event();
    try_check!(clSetUserEventStatus(event, status)).unwrap();
    event
}

unsafe fn task_event(cl: &Cl, queue: cl_command_queue, after: cl_event) -> cl_event {
    let mut event = null_mut();
    cl.own(
        try_check!(clEnqueueTask(queue, cl.kernel(EMPTY), 1, &after, &mut event)).map(|()| event),
        clReleaseEvent,
    )
}

unsafe fn start_time(event: cl_event) -> Result<(), Error> {
    try_check!(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, 8, host(), null_mut()))
}

/// Completes a user event on drop, so that its queue can finish.
struct Gate(cl_event);

impl Drop for Gate {
    fn drop(&mut self) {
        unsafe { clSetUserEventStatus(self.0, CL_COMPLETE) };
    }
}

table! { cl;
    "no device of that type" []
        { let name = cl.device_text(CL_DEVICE_NAME); }
        try_check!(clGetDeviceIDs(cl.platform, absent_type(cl), 0, null_mut(), &mut 0)) => "no device of type CL_DEVICE_TYPE_", "`{name}` (CL_DEVICE_TYPE_";
    "context of no device" []
        { let (name, properties) = (cl.device_text(CL_DEVICE_NAME), [CL_CONTEXT_PLATFORM, cl.platform as _, 0]); }
        try_check!(clCreateContextFromType(properties.as_ptr(), absent_type(cl), None, null_mut(), _)) => "platform `", "`{name}`";
    "not a device type" [] {} try_check!(clGetDeviceIDs(cl.platform, 1 << 20, 0, null_mut(), &mut 0)) => "0x100000, which is no device type";
    "no room for devices" [] {}
        try_check!(clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_ALL, 0, host().cast(), null_mut())) => "`num_entries` is 0, but `devices` is not null";
    "data without a callback" [Nvidia Accepts] {}
        try_check!(clCreateContext(null(), 1, &cl.device, None, host(), _)) => "`user_data` is not null";
    "unknown queue property" [Oclgrind Accepts] {}
        try_check!(clCreateCommandQueue(cl.context, cl.device, 1 << 20, _)) => "does not offer the queue property 0x100000";
    "unknown queue property in a list" [Oclgrind Accepts] { let properties = [CL_QUEUE_PROPERTIES.into(), 1 << 20, 0]; }
        try_check!(clCreateCommandQueueWithProperties(cl.context, cl.device, properties.as_ptr(), _)) => "queue property 0x100000";

    "unknown kernel" []
        { let program = cl.build(cl.program("kernel void saxpy() {} kernel void reduce() {}"), "").unwrap(); }
        try_check!(clCreateKernel(program, c"Saxby".as_ptr(), _)) => "no kernel `Saxby`", "`reduce`", "did you mean `saxpy`?";
    "program without kernels" []
        { let program = cl.build(cl.program("void k(void) {}"), "").unwrap(); }
        try_check!(clCreateKernel(program, c"k".as_ptr(), _)) => "no kernels at all";
    "program not built" []
        { let program = cl.program(EMPTY); }
        try_check!(clCreateKernel(program, c"k".as_ptr(), _)) => "has not been built", "clBuildProgram";
    "build failed" []
        { let program = cl.program("oops"); cl.build(program, "").unwrap_err(); }
        try_check!(clCreateKernel(program, c"k".as_ptr(), _)) => "build failed on device", "k.cl:1:1: error";
    "compiled but not linked" [Oclgrind Accepts]
        { let program = cl.compile(cl.program(EMPTY)).unwrap(); }
        try_check!(clCreateKernel(program, c"k".as_ptr(), _)) => "not linked";
    "no room for kernels" []
        { let program = cl.build(cl.program("kernel void a() {} kernel void b() {}"), "").unwrap(); }
        try_check!(clCreateKernelsInProgram(program, 1, host().cast(), null_mut())) => "`num_kernels` is 1", "has 2 kernels";

    "index past the count" [] { let kernel = cl.kernel(TYPED); }
        set(kernel, 5, 4, host()) => "kernel `k` has 5 arguments", "no index 5", "1 `int n`";
    "wrong size of a scalar" [] { let kernel = cl.kernel(TYPED); }
        set(kernel, 1, 8, host()) => "kernel `k`: argument 1, `int n`, takes 4 bytes, but the size is 8";
    "wrong size of a buffer" [] { let kernel = cl.kernel(TYPED); }
        set(kernel, 0, 400, host()) => "argument 0, `__global float* data`, takes 8 bytes", "size_of::<cl_mem>()";
    "float3 as three floats" [Pocl3 Accepts, Pocl7 Accepts] { let kernel = cl.kernel(TYPED); }
        set(kernel, 3, 12, host()) => "`float3 v`, takes 16 bytes, but the size is 12";
    "wrong size of a struct" [Pocl3 Accepts, Pocl7 Accepts] { let kernel = cl.kernel(TYPED); }
        set(kernel, 4, 8, host()) => "`Three t`, does not take a size of 8 bytes";
    "value for local memory" [Oclgrind Accepts] { let kernel = cl.kernel(TYPED); }
        set(kernel, 2, 8, host()) => "argument 2, `__local float* scratch`, is local memory, but the value is not null";
    "no size for local memory" [Oclgrind Accepts, Intel Accepts, Nvidia Accepts] { let kernel = cl.kernel(TYPED); }
        set(kernel, 2, 0, null()) => "is local memory, but the size is 0";
    "null for a scalar" [Oclgrind Crashes] { let kernel = cl.kernel(TYPED); }
        set(kernel, 1, 4, null()) => "argument 1, `int n`, is not `__local`, but the value is null";
    "wrong size without names" []
        { let kernel = cl.kernel_of(cl.build(cl.program(TYPED), "-w").unwrap(), "k");
          let hint = if matches!(cl.driver, Intel | Oclgrind) { "`int n`" } else { "-cl-kernel-arg-info" }; }
        set(kernel, 1, 8, host()) => "kernel `k`: argument 1", "{hint}";
    "arguments unset" [] { let kernel = cl.kernel(TYPED); }
        cl.launch(kernel, &[1], &[]) => "kernel `k`: at least one of its 5 arguments is not set", "0 `__global float* data`";
    "names without the option" [Intel Accepts, Oclgrind Accepts]
        { let kernel = cl.kernel_of(cl.build(cl.program(TYPED), "-w").unwrap(), "k"); }
        try_check!(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 64, host(), null_mut())) => "built without `-cl-kernel-arg-info`";

    "global not a multiple" [] { let kernel = cl.kernel(EMPTY); }
        cl.launch(kernel, &[4, 1000], &[1, 256]) => "kernel `k`: global size 1000 is not a multiple of local size 256 in dimension 1", "up to 1024";
    "local over the device's limit" []
        { let (kernel, most) = (cl.kernel(EMPTY), cl.limit::<usize>(CL_DEVICE_MAX_WORK_GROUP_SIZE)); let (half, items) = (most / 2, most * 2); }
        cl.launch(kernel, &[half, 4], &[half, 4]) => "local size {half}×4 makes groups of {items} work-items", "limit of {most}";
    "local over one dimension's limit" []
        { let (kernel, most) = (cl.kernel(EMPTY), cl.limit::<[usize; 3]>(CL_DEVICE_MAX_WORK_ITEM_SIZES)[2]); let size = most * 2; }
        cl.launch(kernel, &[1, 1, size], &[1, 1, size]) => "local size {size} in dimension 2", "limit of {most}";
    "local over the kernel's limit" [Pocl3 Accepts, Pocl7 Accepts, Oclgrind Accepts, Intel Accepts]
        { let (kernel, most) = (cl.kernel(HUNGRY), cl.limit::<usize>(CL_DEVICE_MAX_WORK_GROUP_SIZE)); cl.set(kernel, 0, cl.buffer(1 << 16)); }
        cl.launch(kernel, &[most], &[most]) => "groups of {most} work-items, over this kernel's limit";
    "local size zero" [Pocl3 Crashes, Oclgrind Crashes, Nvidia Crashes] { let kernel = cl.kernel(EMPTY); }
        cl.launch(kernel, &[4, 4], &[2, 0]) => "local size is 0 in dimension 1";
    "required size not met" [] { let kernel = cl.kernel(FIXED); }
        cl.launch(kernel, &[16, 16], &[4, 4]) => "reqd_work_group_size is 8×2×1, but the local size is 4×4";
    "required size and null" [Oclgrind Accepts, Intel Accepts] { let kernel = cl.kernel(FIXED); }
        cl.launch(kernel, &[16, 16], &[]) => "but the local size is null";
    "required size does not divide" [Oclgrind Accepts] { let kernel = cl.kernel(FIXED); }
        cl.launch(kernel, &[20, 16], &[]) => "global size 20 is not a multiple of its reqd_work_group_size 8 in dimension 0";
    "zero dimensions" [] { let kernel = cl.kernel(EMPTY); }
        launch(cl, kernel, 0, null(), &1) => "`work_dim` is 0, but the device takes 1 to 3";
    "too many dimensions" [] { let kernel = cl.kernel(EMPTY); }
        launch(cl, kernel, 1000, null(), &*Box::new(1000)) => "`work_dim` is 1000";
    "null global size" [Pocl3 Accepts, Pocl7 Accepts, Intel Accepts, Nvidia Accepts] { let kernel = cl.kernel(EMPTY); }
        launch(cl, kernel, 1, null(), null()) => "`global_work_size` is null";
    "zero global size" [Pocl3 Accepts, Pocl7 Accepts, Oclgrind Accepts, Intel Accepts, Nvidia Accepts] { let kernel = cl.kernel(EMPTY); }
        cl.launch(kernel, &[4, 0], &[]) => "global size is 0 in dimension 1";
    "offset wraps around" [Pocl3 Accepts, Pocl7 Accepts, Oclgrind Accepts, Intel Accepts] { let kernel = cl.kernel(EMPTY); }
        launch(cl, kernel, 1, &usize::MAX, &4) => "plus global size 4 in dimension 0 does not fit";
    "too much local memory" [Pocl3 Crashes, Pocl7 Accepts]
        { let (kernel, most) = (cl.kernel("kernel void k(local volatile int *a) { *a = 1; }"), cl.limit::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)); }
        set(kernel, 0, most as usize * 2, null()).and_then(|()| cl.launch(kernel, &[1], &[])) => "bytes of local memory, but the device has {most}";

    "empty buffer" [] {} create_buffer(cl, 0, 0, null_mut()) => "size is 0";
    "buffer over the limit" [Oclgrind Crashes, Nvidia Accepts] { let most = cl.limit::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE); }
        create_buffer(cl, 0, 1 << 40, null_mut()) => "1099511627776 bytes", "limit of {most} bytes";
    "huge buffer, created and used" [Oclgrind Crashes] {}
        create_buffer(cl, 0, 1 << 40, null_mut()).and_then(|buffer| use_once(cl, buffer)) => "1099511627776 bytes";
    "flag without a pointer" [] {} create_buffer(cl, CL_MEM_COPY_HOST_PTR, 8, null_mut()) => "CL_MEM_COPY_HOST_PTR, but `host_ptr` is null";
    "pointer without a flag" [] {} create_buffer(cl, CL_MEM_READ_ONLY, 8, host()) => "`host_ptr` is not null, but the flags have neither";
    "two kinds of access" [Oclgrind Accepts] {}
        create_buffer(cl, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 8, null_mut()) => "CL_MEM_WRITE_ONLY and CL_MEM_READ_ONLY exclude each other";
    "use and copy" [Nvidia Accepts] {}
        create_buffer(cl, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 8, host()) => "CL_MEM_USE_HOST_PTR and CL_MEM_COPY_HOST_PTR exclude";
    "read out of range" [] { let buffer = cl.buffer(100); }
        cl.read_range(buffer, 60, 50) => "offset 60 plus size 50 is out of range for `buffer`, which has 100 bytes";
    "read at a huge offset" [Oclgrind Accepts, Intel Accepts, Nvidia Crashes] { let buffer = cl.buffer(100); }
        cl.read_range(buffer, usize::MAX, 2) => "offset 18446744073709551615 plus size 2 is out of range";
    "write out of range" [] { let buffer = cl.buffer(100); } write(cl, buffer, 400, 0, null()) => "offset 0 plus size 400", "100 bytes";
    "copy out of range" [] { let (a, b) = (cl.buffer(100), cl.buffer(50)); }
        copy(cl, a, b, 0, 10, 60) => "offset 10 plus size 60 is out of range for `dst_buffer`, which has 50 bytes";
    "fill out of range" [] { let buffer = cl.buffer(100); } fill(cl, buffer, 4, 96, 8) => "offset 96 plus size 8", "100 bytes";
    "map out of range" [] { let buffer = cl.buffer(100); } map(cl, buffer, CL_MAP_READ, 1, 100) => "offset 1 plus size 100", "100 bytes";
    "read of nothing" [Pocl3 Accepts, Oclgrind Accepts, Intel Accepts, Nvidia Accepts] { let buffer = cl.buffer(100); } cl.read_range(buffer, 0, 0) => "`size` is 0";
    "read into null" [] { let buffer = cl.buffer(100); }
        try_check!(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 4, null_mut(), 0, null(), null_mut())) => "argument `ptr` is null";
    "odd pattern" [Oclgrind Accepts] { let buffer = cl.buffer(100); } fill(cl, buffer, 12, 0, 96) => "`pattern_size` is 12";
    "fill between patterns" [Nvidia Accepts] { let buffer = cl.buffer(100); } fill(cl, buffer, 4, 0, 10) => "`size` is 10, which is not a multiple of `pattern_size`, 4";
    "map flags that exclude each other" [Pocl3 Accepts, Pocl7 Accepts, Oclgrind Accepts, Intel Accepts, Nvidia Accepts] { let buffer = cl.buffer(100); }
        map(cl, buffer, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4) => "CL_MAP_WRITE_INVALIDATE_REGION excludes";
    "unmap of nothing" [Oclgrind Accepts] { let buffer = cl.buffer(100); }
        try_check!(clEnqueueUnmapMemObject(cl.queue, buffer, host(), 0, null(), null_mut())) => "is not mapped";
    "rectangle out of range" [Intel Accepts] { let buffer = cl.buffer(100); } read_rectangle(cl, buffer, [10, 6, 1], 20) => "plus size 110", "100 bytes";
    "rows that overlap" [Oclgrind Accepts] { let buffer = cl.buffer(100); } read_rectangle(cl, buffer, [10, 2, 1], 5) => "`buffer_row_pitch` is 5", "10 bytes";
    "overlapping copy" [] { let buffer = cl.buffer(100); } copy(cl, buffer, buffer, 0, 10, 20) => "bytes 0..20", "bytes 10..30, overlap";
    "overlapping rectangles" [Oclgrind Accepts, Nvidia Accepts] { let (buffer, to, region) = (cl.buffer(100), [2, 1, 0], [4, 4, 1]); }
        try_check!(clEnqueueCopyBufferRect(cl.queue, buffer, buffer, ORIGIN, to.as_ptr(), region.as_ptr(), 10, 0, 10, 0, 0, null(), null_mut()))
        => "4×4×1 at [0, 0, 0] and at [2, 1, 0] overlap";
    "read that the flags forbid" [] { let buffer = cl.buffer_with(CL_MEM_HOST_NO_ACCESS, 8); }
        cl.read_range(buffer, 0, 8) => "CL_MEM_HOST_NO_ACCESS, so the host cannot read";
    "write that the flags forbid" [] { let buffer = cl.buffer_with(CL_MEM_HOST_READ_ONLY, 8); }
        write(cl, buffer, 8, 0, null()) => "CL_MEM_HOST_READ_ONLY, so the host cannot write";
    "map that the flags forbid" [] { let buffer = cl.buffer_with(CL_MEM_HOST_WRITE_ONLY, 8); }
        map(cl, buffer, CL_MAP_READ, 0, 8) => "CL_MEM_HOST_WRITE_ONLY, so the host cannot read";
    "misaligned sub-buffer" [Oclgrind Accepts, Nvidia Accepts] { let (buffer, bytes) = (cl.buffer(100), cl.limit::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8); }
        sub_buffer(buffer, 0, 3, 8) => "origin, 3, is not a multiple", "{bytes} bytes";
    "misaligned sub-buffer, created and used" [Oclgrind Accepts, Nvidia Accepts] { let buffer = cl.buffer(100); }
        sub_buffer(buffer, 0, 3, 8).and_then(|part| use_once(cl, part)) => "origin, 3, is not a multiple";
    "sub-buffer out of range" [Nvidia Accepts] { let buffer = cl.buffer(100); } sub_buffer(buffer, 0, 0, 101) => "offset 0 plus size 101", "100 bytes";
    "sub-buffer with wider access" [Oclgrind Accepts] { let buffer = cl.buffer_with(CL_MEM_READ_ONLY, 100); }
        sub_buffer(buffer, CL_MEM_READ_WRITE, 0, 8) => "has CL_MEM_READ_ONLY, so its sub-buffer cannot have CL_MEM_READ_WRITE";

    "format not supported" [Oclgrind Accepts, Nvidia Accepts] { let format = cl_image_format { image_channel_order: CL_RGB, image_channel_data_type: CL_FLOAT }; }
        create_image(cl, format, 4, 4) => "does not support the format CL_RGB with CL_FLOAT";
    "image over the limit" [Oclgrind Accepts, Nvidia Accepts] { let most = cl.limit::<usize>(CL_DEVICE_IMAGE2D_MAX_HEIGHT); let height = most + 1; }
        create_image(cl, RGBA, 1, height) => "height, {height}, is over the device's limit of {most}";
    "image without width" [] {} create_image(cl, RGBA, 0, 4) => "width is 0";
    "region out of range" [] { let (image, origin, region) = (image(cl, RGBA), [0, 4, 0], [16, 5, 1]); }
        try_check!(clEnqueueReadImage(cl.queue, image, CL_TRUE, origin.as_ptr(), region.as_ptr(), 0, 0, host(), 0, null(), null_mut()))
        => "origin 4 plus region 5 in dimension 1", "16×8×1";
    "region without depth" [Oclgrind Accepts] { let (image, region) = (image(cl, RGBA), [16, 8, 0]); }
        try_check!(clEnqueueWriteImage(cl.queue, image, CL_TRUE, ORIGIN, region.as_ptr(), 0, 0, host(), 0, null(), null_mut())) => "16×8×0, has a side of 0";
    "image into a short buffer" [] { let (image, buffer, region) = (image(cl, RGBA), cl.buffer(128), [16, 8, 1]); }
        try_check!(clEnqueueCopyImageToBuffer(cl.queue, image, buffer, ORIGIN, region.as_ptr(), 0, 0, null(), null_mut())) => "size 512", "128 bytes";
    "copy between formats" [] { let (a, b, region) = (image(cl, RGBA), image(cl, cl_image_format { image_channel_data_type: CL_FLOAT, ..RGBA }), [1; 3]); }
        try_check!(clEnqueueCopyImage(cl.queue, a, b, ORIGIN, ORIGIN, region.as_ptr(), 0, null(), null_mut())) => "CL_RGBA with CL_UNORM_INT8", "CL_RGBA with CL_FLOAT";

    "result buffer too small" [] {}
        try_check!(clGetDeviceInfo(cl.device, CL_DEVICE_GLOBAL_MEM_SIZE, 4, host(), null_mut())) => "needs 8 bytes, but `param_value_size` is 4";
    "name buffer too small" [] { let kernel = cl.kernel(TYPED); }
        try_check!(clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, 3, host(), null_mut())) => "needs 8 bytes";
    "query of another function" [] {}
        try_check!(clGetDeviceInfo(cl.device, CL_PLATFORM_NAME, 64, host(), null_mut())) => "`param_name` 0x902 in clGetDeviceInfo";
    "profiling without the property" [Oclgrind Accepts] { let event = task_event(cl, cl.queue, ended_event(cl, CL_COMPLETE)); clFinish(cl.queue); }
        start_time(event) => "without CL_QUEUE_PROFILING_ENABLE";
    "profiling an unfinished event" [Oclgrind Accepts, Nvidia Accepts]
        { let gate = Gate(cl.user_event()); let event = task_event(cl, cl.queue_with(CL_QUEUE_PROFILING_ENABLE), gate.0); }
        start_time(event) => "has not finished", "clWaitForEvents";
    "profiling a user event" [] { let event = ended_event(cl, CL_COMPLETE); } start_time(event) => "is a user event";

    "pointer of an empty slice" [Oclgrind Accepts] { let buffer = cl.buffer(8); }
        write(cl, buffer, 8, 0, Vec::new().as_ptr()) => "`num_events_in_wait_list` is 0, but `event_wait_list` is not null", "empty slice";
    "count without a list" [Oclgrind Crashes] { let buffer = cl.buffer(8); } write(cl, buffer, 8, 2, null()) => "is 2, but `event_wait_list` is null";
    "null in a wait list" [Oclgrind Crashes] { let (buffer, events) = (cl.buffer(8), [ended_event(cl, CL_COMPLETE), null_mut()]); }
        write(cl, buffer, 8, 2, events.as_ptr()) => "`event_wait_list[1]` is null";
    "waiting for nothing" [] {} try_check!(clWaitForEvents(0, null())) => "`num_events` is 0";
    "failed event" [Nvidia Accepts] { let events = [ended_event(cl, CL_COMPLETE), ended_event(cl, -1234)]; }
        try_check!(clWaitForEvents(2, events.as_ptr())) => "`event_list[1]`", "status -1234";
    "failed command" [Intel Unexplained] { let gate = cl.user_event(); let event = task_event(cl, cl.queue_with(0), gate); clSetUserEventStatus(gate, -1234); }
        try_check!(clWaitForEvents(1, &event)) => "the command of `event_list[0]` failed with status -";
    "user event set twice" [Nvidia Accepts] { let event = ended_event(cl, CL_COMPLETE); } try_check!(clSetUserEventStatus(event, CL_COMPLETE)) => "already set, to 0";
    "user event set to running" [Nvidia Accepts] { let gate = Gate(cl.user_event()); } try_check!(clSetUserEventStatus(gate.0, CL_RUNNING)) => "`execution_status` is 1";

    "null queue" [] {} try_check!(clFinish(null_mut())) => "argument `command_queue` is null";
    "null kernel" [Pocl3 Crashes, Pocl7 Crashes, Oclgrind Crashes] {} cl.launch(null_mut(), &[1], &[]) => "argument `kernel` is null";
    "argument of a null kernel" [] {} set(null_mut(), 0, 4, host()) => "argument `kernel` is null";
    "null second buffer" [] { let buffer = cl.buffer(8); } copy(cl, buffer, null_mut(), 0, 0, 8) => "argument `dst_buffer` is null";
    "buffer of another context" [Oclgrind Accepts] { let other = cl.second_context(); let buffer = other.buffer(8); }
        cl.read_range(buffer, 0, 8) => "`command_queue` and `buffer` belong to different contexts";
    "kernel of another context" [Oclgrind Accepts, Nvidia Accepts] { let other = cl.second_context(); let kernel = other.kernel(EMPTY); }
        cl.launch(kernel, &[1], &[]) => "`command_queue` and `kernel` belong to different contexts";
    "event of another context" [Oclgrind Accepts] { let other = cl.second_context(); let (buffer, event) = (cl.buffer(8), ended_event(&other, CL_COMPLETE)); }
        write(cl, buffer, 8, 1, &event) => "`command_queue` and `event_wait_list[0]` belong to different contexts";

    "refused option" [] { let program = cl.program(EMPTY); } cl.build(program, "-D A=1 -cl-mad-enable -cl-fastest") => "refuses", "`-cl-fastest`";
    "space in an include path" [Oclgrind Crashes]
        { let (program, folder) = (cl.program(EMPTY), Scratch::new()); folder.write("my kernels/a.h", ""); let path = folder.0.join("my kernels").display().to_string(); }
        cl.build(program, &format!("-I {path} -w")) => "include path `{path}` has an unquoted space";
    "half without the extension" [Intel Accepts, Oclgrind Accepts, Nvidia Accepts] { let program = cl.program("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half *a) { half h = a[0]; a[1] = h * h; }"); }
        cl.build(program, "") => "uses `half`", "lacks cl_khr_fp16";
    "link of what is not compiled" [Oclgrind Crashes, Nvidia Accepts] { let input = cl.program(EMPTY); }
        try_check!(clLinkProgram(cl.context, 0, null(), null(), 1, &input, None, null_mut(), _)) => "`input_programs[0]` has not been compiled";
}
