//! The three stock handlers. Pass one to [`set_handler`](crate::set_handler), or call it from
//! a handler of your own.
//!
//! ```
//! clcheck::set_handler(clcheck::handler::log);
//! assert_eq!(clcheck::check!(-30), -30);
//! ```

mod backtrace;
pub(crate) mod hooks;

use crate::error::Error;
use crate::stderr;
use std::io::Write;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{process, thread};

/// How long an abort waits for a stdout that another thread holds.
const FLUSH_PATIENCE: Duration = Duration::from_secs(1);
/// How long it waits for a stderr that nobody reads.
const PRINT_PATIENCE: Duration = Duration::from_secs(10);

extern "C" {
    fn fflush(stream: *mut std::ffi::c_void) -> std::ffi::c_int;
}

/// The default: flushes stdout, prints the report and a backtrace to stderr, and aborts.
///
/// ```
/// clcheck::set_handler(|error| {
///     // Save what must survive, then:
///     clcheck::handler::abort(error)
/// });
/// ```
pub fn abort(error: &Error) {
    abort_with(render(error) + &backtrace::from_users_frame())
}

pub(crate) fn abort_with(report: String) -> ! {
    let report = Arc::new(Mutex::new(report));
    let print_and_abort = move || {
        // Both locks are held to the end: the report is printed once, and no other is begun.
        let report = report.lock();
        let _turn = report.as_deref().map(|report| stderr::print_and_hold(report));
        process::abort()
    };

    // Neither stdout has a lock that can be tried, so the waiting is bounded from other threads.
    let is_watched = after(PRINT_PATIENCE, Box::new(|| process::abort())).is_ok()
        && after(FLUSH_PATIENCE, Box::new(print_and_abort.clone())).is_ok();
    if is_watched {
        // SAFETY: a null stream means all streams.
        let flush_c = || _ = unsafe { fflush(std::ptr::null_mut()) };
        let c_flush = after(Duration::ZERO, Box::new(flush_c));
        // On this thread, because it may itself hold the lock.
        let _ = std::io::stdout().flush();
        let _ = c_flush.map(JoinHandle::join);
    }
    print_and_abort();
    process::abort()
}

/// Panics with the report as the message. On a thread that is already unwinding it prints the
/// report instead, because a second panic would abort.
///
/// ```should_panic
/// clcheck::set_handler(clcheck::handler::panic);
/// clcheck::check!(-30);
/// ```
pub fn panic(error: &Error) {
    if thread::panicking() {
        return log(error);
    }
    panic!("{error:#}")
}

/// Prints the report to stderr, and returns.
///
/// ```
/// let status = clcheck::with_handler(clcheck::handler::log, || clcheck::check!(-30));
/// assert_eq!(status, -30);
/// ```
pub fn log(error: &Error) {
    stderr::print(&render(error));
}

/// The default for `check_dtor!`.
fn ignore(error: &Error) {
    stderr::print(&format!("warning: error ignored in a destructor: {error}\n"));
}

fn render(error: &Error) -> String {
    let mut report = String::new();
    let _ = error.write_report(&mut report, stderr::wants_colour());
    report + "\n"
}

fn after(delay: Duration, action: Box<dyn FnOnce() + Send>) -> std::io::Result<JoinHandle<()>> {
    thread::Builder::new().spawn(move || {
        thread::sleep(delay);
        action();
    })
}
