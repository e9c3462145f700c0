//! Chooses the handler for a failure: this thread's, else the global one, else the default.

use crate::error::Error;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::LocalKey;

/// A handler, as [`set_handler`] returns the previous one.
///
/// ```
/// let previous: clcheck::Handler = clcheck::set_handler(clcheck::handler::log);
/// clcheck::set_handler(move |error| {
///     eprintln!("shutting down");
///     previous(error);
/// });
/// ```
pub type Handler = Arc<dyn Fn(&Error) + Send + Sync>;

/// `ManuallyDrop` spares the thread-local a destructor, so that it works in other destructors.
type Scoped = Option<ManuallyDrop<Rc<dyn Fn(&Error)>>>;

struct Hook {
    current: Mutex<Option<Handler>>,
    default: fn(&Error),
}

static CHECK: Hook = Hook { current: Mutex::new(None), default: super::abort };
static DTOR: Hook = Hook { current: Mutex::new(None), default: super::ignore };

thread_local! {
    static SCOPED: Cell<Scoped> = const { Cell::new(None) };
    static IN_HANDLER: Cell<bool> = const { Cell::new(false) };
    static IN_DTOR_HANDLER: Cell<bool> = const { Cell::new(false) };
}

/// Replaces the handler of failed checks for the whole process, and returns the previous one.
///
/// If the handler returns, so does the check. A check that fails inside a handler goes to
/// [`handler::abort`](super::abort). Applications own this hook; libraries use
/// [`try_check!`](crate::try_check).
///
/// ```
/// clcheck::set_handler(|error| eprintln!("carrying on after: {error}"));
/// assert_eq!(clcheck::check!(-30), -30);
/// ```
pub fn set_handler(handler: impl Fn(&Error) + Send + Sync + 'static) -> Handler {
    CHECK.replace(Arc::new(handler))
}

/// Replaces the handler of [`check_dtor!`](crate::check_dtor), and returns the previous one.
/// A panic in the handler is caught.
///
/// ```
/// clcheck::set_dtor_handler(|_| {}); // Ignore such errors silently.
/// clcheck::check_dtor!(-38);
/// ```
pub fn set_dtor_handler(handler: impl Fn(&Error) + Send + Sync + 'static) -> Handler {
    DTOR.replace(Arc::new(handler))
}

/// Runs `body` with `handler` in place of the global one, on this thread only.
/// [`check_dtor!`](crate::check_dtor) keeps its own handler.
///
/// ```
/// use std::{cell::Cell, rc::Rc};
///
/// let seen = Rc::new(Cell::new(None));
/// let sink = seen.clone();
/// clcheck::with_handler(move |error| sink.set(error.code()), || clcheck::check!(-30));
/// assert_eq!(seen.get(), Some(-30));
/// ```
pub fn with_handler<R>(handler: impl Fn(&Error) + 'static, body: impl FnOnce() -> R) -> R {
    struct Scope(Scoped);
    impl Drop for Scope {
        fn drop(&mut self) {
            drop(SCOPED.replace(self.0.take()).map(ManuallyDrop::into_inner));
        }
    }
    let _scope = Scope(SCOPED.replace(Some(ManuallyDrop::new(Rc::new(handler)))));
    // A handler that opens a scope for its clean-up wants that scope to apply.
    let _flag = Flag::set(&IN_HANDLER, false);
    body()
}

/// Never inlined, because the backtrace is cut at this frame.
#[inline(never)]
pub(crate) fn dispatch(error: &Error) {
    let flag = Flag::set(&IN_HANDLER, true);
    let scoped = SCOPED.take();
    let handler = scoped.as_deref().cloned();
    SCOPED.set(scoped);
    match handler {
        _ if flag.before => (CHECK.default)(error),
        Some(handler) => handler(error),
        None => CHECK.call(error),
    }
}

/// Takes a closure so that a panic in the user's message is contained too.
pub(crate) fn run_dtor_handler(error: impl FnOnce() -> Error) {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let error = error();
        let _in_handler = Flag::set(&IN_HANDLER, true);
        let flag = Flag::set(&IN_DTOR_HANDLER, true);
        match flag.before {
            true => (DTOR.default)(&error),
            false => DTOR.call(&error),
        }
    }));
    // The panic hook has shown it.
    drop(outcome);
}

impl Hook {
    fn replace(&self, handler: Handler) -> Handler {
        let previous = self.current.lock().unwrap_or_else(PoisonError::into_inner).replace(handler);
        previous.unwrap_or_else(|| Arc::new(self.default))
    }

    fn call(&self, error: &Error) {
        // Cloned out of the lock, so that a handler can replace itself.
        let handler = self.current.lock().unwrap_or_else(PoisonError::into_inner).clone();
        match handler {
            Some(handler) => handler(error),
            None => (self.default)(error),
        }
    }
}

/// Gives a thread-local flag its old value back, on unwinding too.
struct Flag {
    key: &'static LocalKey<Cell<bool>>,
    before: bool,
}

impl Flag {
    fn set(key: &'static LocalKey<Cell<bool>>, value: bool) -> Flag {
        Flag { key, before: key.replace(value) }
    }
}

impl Drop for Flag {
    fn drop(&mut self) {
        self.key.set(self.before);
    }
}
