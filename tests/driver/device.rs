//! The device under test.

#![allow(dead_code)]

use clcheck::{sys::*, try_check, Error, Source};
use std::cell::RefCell;
use std::ffi::{c_void, CStr, CString};
use std::ptr::{null, null_mut};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    Pocl3,
    /// Version 4 and later.
    Pocl7,
    Oclgrind,
    Intel,
    Nvidia,
    Other,
}

/// It releases what it made on drop.
pub struct Cl {
    pub driver: Driver,
    pub platform: cl_platform_id,
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
    releases: RefCell<Vec<Box<dyn FnOnce()>>>,
    _turn: Option<MutexGuard<'static, ()>>,
}

fn platform_text(platform: cl_platform_id, name: cl_platform_info) -> String {
    let mut text = [0_u8; 1024];
    unsafe {
        try_check!(clGetPlatformInfo(platform, name, 1024, text.as_mut_ptr().cast(), null_mut()))
    }
    .unwrap();
    CStr::from_bytes_until_nul(&text).unwrap().to_string_lossy().into_owned()
}

impl Cl {
    pub fn open() -> Cl {
        // Oclgrind and PoCL 3.1 crash when several threads start them at once.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted = std::env::var("CLCHECK_TEST_PLATFORM").unwrap_or_default();
        let (mut platforms, mut count, mut device) = ([null_mut(); 16], 0, null_mut());
        unsafe { try_check!(clGetPlatformIDs(16, platforms.as_mut_ptr(), &mut count)) }.unwrap();
        let usable = |&platform: &cl_platform_id| {
            platform_text(platform, CL_PLATFORM_NAME).contains(&wanted)
                && unsafe {
                    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut())
                } == CL_SUCCESS
        };
        let platform = platforms
            .into_iter()
            .take(count as usize)
            .find(usable)
            .expect("a platform with a device");
        let title = platform_text(platform, CL_PLATFORM_NAME)
            + &platform_text(platform, CL_PLATFORM_VERSION);
        let known = [
            ("PoCL 3.", Driver::Pocl3),
            ("PoCL", Driver::Pocl7),
            ("Oclgrind", Driver::Oclgrind),
            ("Intel", Driver::Intel),
            ("NVIDIA", Driver::Nvidia),
        ];
        let driver = known
            .iter()
            .find(|(name, _)| title.contains(name))
            .map_or(Driver::Other, |known| known.1);
        Cl::on(driver, platform, device, Some(turn))
    }

    pub fn second_context(&self) -> Cl {
        Cl::on(self.driver, self.platform, self.device, None)
    }

    fn on(
        driver: Driver,
        platform: cl_platform_id,
        device: cl_device_id,
        _turn: Option<MutexGuard<'static, ()>>,
    ) -> Cl {
        let mut cl = Cl {
            driver,
            platform,
            device,
            context: null_mut(),
            queue: null_mut(),
            releases: RefCell::default(),
            _turn,
        };
        cl.context = cl.own(
            unsafe { try_check!(clCreateContext(null(), 1, &device, None, null_mut(), _)) },
            clReleaseContext,
        );
        cl.queue = cl.queue_with(0);
        cl
    }

    #[track_caller]
    pub fn own<T: 'static>(
        &self,
        made: Result<*mut T, Error>,
        release: unsafe extern "system" fn(*mut T) -> cl_int,
    ) -> *mut T {
        let handle = made.unwrap();
        self.releases.borrow_mut().push(Box::new(move || _ = unsafe { release(handle) }));
        handle
    }

    pub fn limit<T: Default>(&self, name: cl_device_info) -> T {
        let mut value = T::default();
        unsafe {
            try_check!(clGetDeviceInfo(
                self.device,
                name,
                size_of::<T>(),
                (&raw mut value).cast(),
                null_mut()
            ))
        }
        .unwrap();
        value
    }

    pub fn device_text(&self, name: cl_device_info) -> String {
        let mut text = vec![0_u8; 1 << 16];
        unsafe {
            try_check!(clGetDeviceInfo(
                self.device,
                name,
                text.len(),
                text.as_mut_ptr().cast(),
                null_mut()
            ))
        }
        .unwrap();
        CStr::from_bytes_until_nul(&text).unwrap().to_string_lossy().trim().to_owned()
    }

    pub fn queue_with(&self, properties: cl_command_queue_properties) -> cl_command_queue {
        self.own(
            unsafe { try_check!(clCreateCommandQueue(self.context, self.device, properties, _)) },
            clReleaseCommandQueue,
        )
    }

    pub fn program_of(&self, source: &Source) -> cl_program {
        self.own(unsafe { source.create_program(self.context) }, clReleaseProgram)
    }

    /// Not built, and called `k.cl`.
    pub fn program(&self, text: &str) -> cl_program {
        self.program_of(&Source::new("k.cl", text).unwrap())
    }

    pub fn build(&self, program: cl_program, options: &str) -> Result<cl_program, Error> {
        unsafe {
            try_check!(clBuildProgram(
                program,
                0,
                null(),
                CString::new(options).unwrap().as_ptr(),
                None,
                null_mut()
            ))
        }?;
        Ok(program)
    }

    pub fn compile(&self, program: cl_program) -> Result<cl_program, Error> {
        unsafe {
            try_check!(clCompileProgram(
                program,
                0,
                null(),
                null(),
                0,
                null(),
                null_mut(),
                None,
                null_mut()
            ))
        }?;
        Ok(program)
    }

    pub fn kernel_of(&self, program: cl_program, name: &str) -> cl_kernel {
        self.own(
            unsafe { try_check!(clCreateKernel(program, CString::new(name).unwrap().as_ptr(), _)) },
            clReleaseKernel,
        )
    }

    /// The kernel `k` of `text`, with its arguments' names.
    pub fn kernel(&self, text: &str) -> cl_kernel {
        // With the option, NVIDIA's compiler fails on a kernel that has no parameters.
        let options = if text.contains("k()") { "" } else { "-cl-kernel-arg-info" };
        self.kernel_of(self.build(self.program(text), options).unwrap(), "k")
    }

    pub fn buffer_with(&self, flags: cl_mem_flags, size: usize) -> cl_mem {
        let mut zeros = vec![0_u8; size];
        let made = unsafe {
            try_check!(clCreateBuffer(
                self.context,
                flags | CL_MEM_COPY_HOST_PTR,
                size,
                zeros.as_mut_ptr().cast(),
                _
            ))
        };
        self.own(made, clReleaseMemObject)
    }

    pub fn buffer(&self, size: usize) -> cl_mem {
        self.buffer_with(CL_MEM_READ_WRITE, size)
    }

    pub fn user_event(&self) -> cl_event {
        // NVIDIA's driver hangs in its clean-up while a user event is open.
        unsafe extern "system" fn end(event: cl_event) -> cl_int {
            clSetUserEventStatus(event, CL_COMPLETE);
            clReleaseEvent(event)
        }
        self.own(unsafe { try_check!(clCreateUserEvent(self.context, _)) }, end)
    }

    pub fn set<T>(&self, kernel: cl_kernel, index: cl_uint, value: T) {
        unsafe {
            try_check!(clSetKernelArg(kernel, index, size_of::<T>(), (&raw const value).cast()))
        }
        .unwrap();
    }

    /// An empty `local` is passed as null.
    pub fn launch(
        &self,
        kernel: cl_kernel,
        global: &[usize],
        local: &[usize],
    ) -> Result<(), Error> {
        let local = if local.is_empty() { null() } else { local.as_ptr() };
        let dimensions = global.len() as cl_uint;
        unsafe {
            try_check!(clEnqueueNDRangeKernel(
                self.queue,
                kernel,
                dimensions,
                null(),
                global.as_ptr(),
                local,
                0,
                null(),
                null_mut()
            ))
        }
    }

    /// The bytes are dropped; there is room for 64 KiB.
    pub fn read_range(&self, buffer: cl_mem, offset: usize, size: usize) -> Result<(), Error> {
        let mut host = vec![0_u8; 1 << 16];
        unsafe {
            try_check!(clEnqueueReadBuffer(
                self.queue,
                buffer,
                CL_TRUE,
                offset,
                size,
                host.as_mut_ptr().cast(),
                0,
                null(),
                null_mut()
            ))
        }
    }

    pub fn read<const N: usize>(&self, buffer: cl_mem) -> [cl_int; N] {
        let mut values = [0; N];
        let host: *mut c_void = values.as_mut_ptr().cast();
        unsafe {
            try_check!(clEnqueueReadBuffer(
                self.queue,
                buffer,
                CL_TRUE,
                0,
                4 * N,
                host,
                0,
                null(),
                null_mut()
            ))
        }
        .unwrap();
        values
    }

    /// What the kernel `k(global int *)` of a built program writes, with one work-item.
    pub fn result_of<const N: usize>(&self, program: cl_program) -> [cl_int; N] {
        let (kernel, buffer) = (self.kernel_of(program, "k"), self.buffer(4 * N));
        self.set(kernel, 0, buffer);
        self.launch(kernel, &[1], &[]).unwrap();
        self.read(buffer)
    }
}

impl Drop for Cl {
    fn drop(&mut self) {
        unsafe { clFinish(self.queue) };
        self.releases.take().into_iter().rev().for_each(|release| release());
    }
}

/// The errors that reach the handler while `body` runs, as whole reports.
pub fn handled<R>(body: impl FnOnce() -> R) -> (R, Vec<String>) {
    let reports = std::rc::Rc::new(RefCell::new(Vec::new()));
    let sink = reports.clone();
    let result =
        clcheck::with_handler(move |error| sink.borrow_mut().push(format!("{error:#}")), body);
    (result, reports.take())
}
