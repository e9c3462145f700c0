//! The crate's only way to print. It never panics, and the test harness does not capture it.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

static TURN: Mutex<()> = Mutex::new(());

/// Writes `text` in one piece. Nothing else of ours is printed while the result lives.
pub(crate) fn print_and_hold(text: &str) -> MutexGuard<'static, ()> {
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // A closed or full stderr leaves nowhere to complain.
    let _ = write(text.as_bytes());
    turn
}

pub(crate) fn print(text: &str) {
    drop(print_and_hold(text));
}

pub(crate) fn wants_colour() -> bool {
    // An old Windows console prints escape sequences as they are. Newer terminals set one of these.
    let capable = match std::env::var_os("TERM") {
        Some(terminal) => terminal != "dumb",
        None => !cfg!(windows) || std::env::var_os("WT_SESSION").is_some(),
    };
    capable && std::env::var_os("NO_COLOR").is_none() && io::stderr().is_terminal()
}

/// Without std's lock, which another thread may hold for ever.
#[cfg(unix)]
fn write(bytes: &[u8]) -> io::Result<()> {
    use std::os::fd::FromRawFd;
    // SAFETY: descriptor 2 is only written to, as `io::stderr` would, and is not closed.
    let mut stderr = std::mem::ManuallyDrop::new(unsafe { std::fs::File::from_raw_fd(2) });
    stderr.write_all(bytes)
}

/// A Windows console needs std's conversion from UTF-8.
#[cfg(not(unix))]
fn write(bytes: &[u8]) -> io::Result<()> {
    io::stderr().write_all(bytes)
}
