//! The error, and its report.

use crate::assertion::AssertFailure;
use crate::build_log::{write_logs, BuildLog, Extent};
use crate::explain::Explanation;
use crate::status::Code;
use crate::sys::cl_int;
use crate::text::{clip, Printable};
use std::fmt::{self, Write};
use std::panic::Location;

/// The most characters of a cause or a note that are printed.
const LINE_LIMIT: usize = 2000;

/// A failed check: what failed, where, and why.
///
/// `{}` prints one line. `{:#}` and `{:?}` print the whole report, so `unwrap` and a `main`
/// that returns the error show it too.
///
/// ```
/// use clcheck::{sys::*, try_check};
///
/// let error = unsafe { try_check!(clFinish(std::ptr::null_mut())) }.unwrap_err();
/// assert!(error.to_string().starts_with("clFinish failed: CL_INVALID_COMMAND_QUEUE (-36)"));
/// eprintln!("{error:#}");
/// ```
pub struct Error(Box<Report>);

pub(crate) enum Kind {
    Status(Code),
    Assertion(AssertFailure),
    /// The message says it all.
    Message,
}

pub(crate) struct Report {
    pub kind: Kind,
    pub location: &'static Location<'static>,
    pub function: Option<&'static str>,
    pub expression: Option<&'static str>,
    pub message: Option<String>,
    pub explanation: Option<Explanation>,
    pub note: Option<String>,
    pub build_logs: Vec<BuildLog>,
}

impl Error {
    #[track_caller]
    pub(crate) fn new(kind: Kind) -> Error {
        Error(Box::new(Report {
            kind,
            location: Location::caller(),
            function: None,
            expression: None,
            message: None,
            explanation: None,
            note: None,
            build_logs: Vec::new(),
        }))
    }

    pub(crate) fn report_mut(&mut self) -> &mut Report {
        &mut self.0
    }

    /// The failing status. `None` for [`fatal!`](crate::fatal) and for kernel assertions.
    ///
    /// ```
    /// assert_eq!(clcheck::try_check!(-30).unwrap_err().code(), Some(-30));
    /// ```
    pub fn code(&self) -> Option<cl_int> {
        match self.0.kind {
            Kind::Status(code) => Some(code.number),
            _ => None,
        }
    }

    /// The name of the function that failed, if a function was called by name.
    ///
    /// ```
    /// # use clcheck::{sys, try_check};
    /// let error = unsafe { try_check!(sys::clFlush(std::ptr::null_mut())) }.unwrap_err();
    /// assert_eq!(error.function(), Some("clFlush"));
    /// ```
    pub fn function(&self) -> Option<&str> {
        self.0.function
    }

    /// The checked expression, as source text.
    ///
    /// ```
    /// let status = -30;
    /// assert_eq!(clcheck::try_check!(status).unwrap_err().expression(), Some("status"));
    /// ```
    pub fn expression(&self) -> Option<&str> {
        self.0.expression
    }

    /// The message that followed the checked expression.
    ///
    /// ```
    /// let error = clcheck::try_check!(-30, "step {}", 3).unwrap_err();
    /// assert_eq!(error.message(), Some("step 3"));
    /// ```
    pub fn message(&self) -> Option<&str> {
        self.0.message.as_deref()
    }

    /// Where the check is, or the caller of a `#[track_caller]` function that holds it.
    ///
    /// ```
    /// assert_eq!(clcheck::try_check!(-30).unwrap_err().location().file(), file!());
    /// ```
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }

    /// The report's `cause:` line. `None` unless a cause was verified.
    ///
    /// ```
    /// # use clcheck::{sys::*, try_check};
    /// let error = unsafe { try_check!(clFinish(std::ptr::null_mut())) }.unwrap_err();
    /// # #[cfg(feature = "explain")]
    /// assert_eq!(error.explanation(), Some("argument `command_queue` is null"));
    /// ```
    pub fn explanation(&self) -> Option<&str> {
        self.0.explanation.as_ref().map(|explanation| &*explanation.cause)
    }

    /// Each device's whole log, if the failure concerns a program's build.
    ///
    /// ```
    /// # include!("../tests/common/doc_setup.rs");
    /// # fn main() { let error = broken_build();
    /// assert!(error.build_logs().iter().any(|log| log.text().contains("error")));
    /// # }
    /// ```
    pub fn build_logs(&self) -> &[BuildLog] {
        &self.0.build_logs
    }

    /// The kernel's failed assertion, if that is what this error is.
    ///
    /// ```
    /// assert!(clcheck::try_check!(-30).unwrap_err().assertion().is_none());
    /// ```
    pub fn assertion(&self) -> Option<&AssertFailure> {
        match &self.0.kind {
            Kind::Assertion(failure) => Some(failure),
            _ => None,
        }
    }

    /// The whole report, with no final newline.
    pub(crate) fn write_report(&self, out: &mut dyn Write, colour: bool) -> fmt::Result {
        let (red, blue, bold, plain) = match colour {
            true => ("\x1b[1;31m", "\x1b[1;34m", "\x1b[1m", "\x1b[0m"),
            false => ("", "", "", ""),
        };
        let report = &*self.0;
        write!(out, "{red}error{plain}{bold}: ")?;
        self.write_headline(out)?;
        write!(out, "{plain}\n  {blue}-->{plain} {}", Printable(&report.location.to_string()))?;

        let mut row = |label: &str, text: &str| {
            write!(out, "\n{blue}{label:>7}:{plain} ")?;
            let mut lines = text.split('\n');
            write!(out, "{}", Printable(lines.next().unwrap_or_default()))?;
            lines.try_for_each(|line| write!(out, "\n         {}", Printable(line)))
        };
        if let Some(expression) = report.expression {
            // `stringify!` wraps long calls.
            row("call", &expression.lines().map(str::trim).collect::<Vec<_>>().join(" "))?;
        }
        if let Kind::Assertion(failure) = &report.kind {
            failure
                .rows()
                .iter()
                .try_for_each(|(label, text)| row(label, &Printable(text).to_string()))?;
        }
        match (&report.kind, &report.message) {
            (Kind::Message, _) | (_, None) => {}
            (_, Some(message)) => row("message", message)?,
        }
        let one_line = |text| Printable(&clip(text, LINE_LIMIT)).to_string();
        match (&report.explanation, &report.kind) {
            (Some(Explanation { cause, help }), _) => {
                row("cause", &one_line(cause))?;
                row("help", &one_line(help))?;
            }
            (None, Kind::Status(Code { description: Some(meaning), .. })) => {
                row("meaning", meaning)?
            }
            (None, _) => {}
        }
        if let Some(note) = &report.note {
            row("note", &one_line(note))?;
        }
        write_logs(out, &report.build_logs, Extent::Start)
    }

    fn write_headline(&self, out: &mut dyn Write) -> fmt::Result {
        match &self.0.kind {
            Kind::Status(code) => {
                write!(out, "{} failed: {code}", self.function().unwrap_or("a call"))
            }
            Kind::Assertion(failure) => write!(out, "{}", Printable(&failure.headline())),
            Kind::Message => write!(out, "{}", Printable(self.message().unwrap_or_default())),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            return self.write_report(f, false);
        }
        match &self.0.kind {
            Kind::Assertion(failure) => write!(f, "{failure}")?,
            _ => self.write_headline(f)?,
        }
        write!(f, " at {}", Printable(&self.0.location.to_string()))?;
        if let (Some(message), false) = (self.message(), matches!(self.0.kind, Kind::Message)) {
            write!(f, ": {}", Printable(message))?;
        }
        match self.explanation() {
            Some(cause) => write!(f, ": {}", Printable(&clip(cause, LINE_LIMIT))),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_report(f, false)
    }
}

impl std::error::Error for Error {}
