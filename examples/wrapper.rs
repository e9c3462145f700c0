//! A small safe wrapper, as a binding crate would write it: `try_check!` in its methods,
//! `check_dtor!` in its destructors, and the handler left to the application.

mod common;

mod safe {
    use clcheck::{check_dtor, sys::*, try_check, Error};
    use std::ptr::{null, null_mut};

    pub struct Context(cl_context);
    pub struct Queue(cl_command_queue);
    pub struct Buffer(cl_mem);

    impl Context {
        /// # Safety
        /// `device` is live.
        #[track_caller]
        pub unsafe fn with_queue(device: cl_device_id) -> Result<(Context, Queue), Error> {
            // Wrapped at once, so that it is released if the next call fails.
            let context =
                Context(try_check!(clCreateContext(null(), 1, &device, None, null_mut(), _))?);
            let queue = Queue(try_check!(clCreateCommandQueue(context.0, device, 0, _))?);
            Ok((context, queue))
        }

        /// `#[track_caller]` makes a report point at the wrapper's user.
        #[track_caller]
        pub fn buffer(&self, bytes: &[u8]) -> Result<Buffer, Error> {
            let host = bytes.as_ptr().cast_mut().cast();
            // SAFETY: the context is live, and the driver only reads the slice.
            unsafe {
                try_check!(clCreateBuffer(self.0, CL_MEM_COPY_HOST_PTR, bytes.len(), host, _))
            }
            .map(Buffer)
        }
    }

    impl Queue {
        #[track_caller]
        pub fn read(&self, buffer: &Buffer, offset: usize, to: &mut [u8]) -> Result<(), Error> {
            let (size, host) = (to.len(), to.as_mut_ptr().cast());
            // SAFETY: the handles are live, and the read blocks until it is done with the slice.
            unsafe {
                try_check!(clEnqueueReadBuffer(
                    self.0,
                    buffer.0,
                    CL_TRUE,
                    offset,
                    size,
                    host,
                    0,
                    null(),
                    null_mut()
                ))
            }
        }
    }

    macro_rules! released_by {
        ($($owner:ident: $release:ident),*) => {$(
            impl Drop for $owner {
                fn drop(&mut self) {
                    // SAFETY: the value owns one reference.
                    unsafe { check_dtor!($release(self.0)) }
                }
            }
        )*};
    }

    released_by!(Context: clReleaseContext, Queue: clReleaseCommandQueue, Buffer: clReleaseMemObject);
}

fn main() -> Result<(), clcheck::Error> {
    let (context, queue) = unsafe { safe::Context::with_queue(common::first_device()) }?;
    let buffer = context.buffer(b"there and back")?;
    let mut word = [0; 4];
    queue.read(&buffer, 10, &mut word)?;
    assert_eq!(&word, b"back");
    println!("read {:?} from the device", String::from_utf8_lossy(&word));

    let error = queue.read(&buffer, 12, &mut word).expect_err("the range is past the end");
    println!("a read past the end is an Err:\n{error:#}");
    Ok(())
}
