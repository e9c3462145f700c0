//! Binds a little of CLBlast (Debian: libclblast-dev), and has its codes reported by their own names.

mod common;

mod clblast {
    use clcheck::{sys::*, Status, StatusCode};
    use std::ffi::c_int;

    pub const ROW_MAJOR: c_int = 101;
    pub const NO_TRANSPOSE: c_int = 111;

    /// CLBlast passes OpenCL's core codes through, and has its own from -1007 down.
    #[repr(transparent)]
    #[derive(Clone, Copy)]
    pub struct BlasStatus(c_int);

    const CODES: [(c_int, &str, &str); 4] = [
        (-1017, "CLBlastInvalidDimension", "m, n or k is zero"),
        (-1011, "CLBlastInsufficientMemoryA", "the buffer of matrix A is too small"),
        (-1009, "CLBlastInsufficientMemoryC", "the buffer of matrix C is too small"),
        (-1008, "CLBlastInsufficientMemoryX", "the buffer of vector X is too small"),
    ];

    impl BlasStatus {
        fn own(self) -> Option<(c_int, &'static str, &'static str)> {
            CODES.into_iter().find(|code| code.0 == self.0)
        }

        fn core(self) -> Option<Status> {
            (self.0 > -1000).then_some(Status(self.0))
        }
    }

    impl StatusCode for BlasStatus {
        fn code(self) -> cl_int {
            self.0
        }
        fn name(self) -> Option<&'static str> {
            self.own().map(|code| code.1).or_else(|| self.core()?.name())
        }
        fn description(self) -> Option<&'static str> {
            self.own().map(|code| code.2).or_else(|| self.core()?.description())
        }
    }

    #[link(name = "clblast")]
    #[rustfmt::skip]
    extern "C" {
        pub fn CLBlastSgemm(
            layout: c_int, transpose_a: c_int, transpose_b: c_int, m: usize, n: usize, k: usize,
            alpha: f32, a: cl_mem, a_offset: usize, a_stride: usize,
            b: cl_mem, b_offset: usize, b_stride: usize,
            beta: f32, c: cl_mem, c_offset: usize, c_stride: usize,
            queue: *mut cl_command_queue, event: *mut cl_event,
        ) -> BlasStatus;
        pub fn CLBlastSscal(
            n: usize, alpha: f32, x: cl_mem, x_offset: usize, x_step: usize,
            queue: *mut cl_command_queue, event: *mut cl_event,
        ) -> BlasStatus;
        pub fn CLBlastClearCache() -> BlasStatus;
    }
}

use clblast::*;
use clcheck::{check, try_check};
use std::ptr::null_mut;

fn main() {
    const N: usize = 8;
    let (_, context, mut queue) = common::open();
    let a: [f32; N * N] = std::array::from_fn(|i| (i % 7) as f32);
    let b: [f32; N * N] = std::array::from_fn(|i| (i % 5) as f32);
    let mut c = [0.0; N * N];
    let expected: [f32; N * N] =
        std::array::from_fn(|i| (0..N).map(|k| a[i / N * N + k] * b[k * N + i % N]).sum());

    unsafe {
        let [on_a, on_b, on_c] = [&a, &b, &c].map(|matrix| common::upload(context, matrix));
        #[rustfmt::skip]
        let _ = check!(CLBlastSgemm(
            ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, N, N, N,
            1.0, on_a, 0, N, on_b, 0, N, 0.0, on_c, 0, N, &mut queue, null_mut(),
        ));
        common::download(queue, on_c, &mut c);
        assert_eq!(c, expected);
        println!(
            "CLBlast's {N}×{N} product is right. Now a vector that is longer than its buffer:"
        );

        let error = try_check!(CLBlastSscal(2 * N * N, 2.0, on_c, 0, 1, &mut queue, null_mut()))
            .unwrap_err();
        println!("{error:#}");
        assert!(error.to_string().contains("CLBlastInsufficientMemoryX (-1008)"));
        check!(CLBlastClearCache());
    }
}
