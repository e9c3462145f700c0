//! The time and memory of reporting a 10 MB build log, over those of a 1 MB one.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/driver/heap.rs"]
mod heap;
#[path = "../tests/driver/mock.rs"]
mod mock;
mod support;

use clcheck::{sys::*, try_check};
use std::ptr::{null, null_mut};

fn main() {
    // The mock has to be chosen before the process starts.
    if std::env::var_os(mock::SELECTOR).is_none() {
        let library = mock::Mock::faulty();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        return assert!(again.env(mock::SELECTOR, &library.path).status().unwrap().success());
    }

    let cl = support::device::Cl::open();
    let program = cl.program("constant int a = 1;\n");
    // Only warnings, so that the search for the first error reads it all.
    let line = "k.cl:1:14: warning: this is one of many lines of a long build log\n";
    let logs = [1_000_000, 10_000_000].map(|size| &*line.repeat(size / line.len()).leak());
    let mut peaks = [0; 2];
    let (ratios, base) = support::ratios(51, 2, |variant| {
        mock::claim(CL_PROGRAM_BUILD_LOG, logs[variant].as_bytes(), logs[variant].len(), 0);
        heap::take_peak();
        let seconds = support::timed(|| {
            // A mistake that fails at once, so that the compiler's time is left out.
            let error =
                unsafe { try_check!(clBuildProgram(program, 1, null(), null(), None, null_mut())) }
                    .unwrap_err();
            assert!(
                format!("{error:#}").contains("left out")
                    && error.build_logs()[0].text().len() == logs[variant].len()
            );
        });
        peaks[variant] = heap::take_peak();
        seconds
    });
    println!("A 10 MB log over a 1 MB one: {:.1} times the time of {:.2} ms, {:.1} times the peak of {} bytes", ratios[1], base * 1e3, peaks[1] as f64 / peaks[0] as f64, peaks[0]);
}
