//! Runs part of a test in a process of its own.

use super::{stderr, stdout};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Output};

const CASE: &str = "CLCHECK_TEST_CASE";
const RETURNED: &str = "the child's body returned\n";

pub struct Child {
    test: String,
}

impl Child {
    /// Must be the test's first step: in the child, it runs `body` with the case and exits.
    pub fn new<F: FnOnce(&str)>(body: F) -> Child {
        if let Ok(case) = std::env::var(CASE) {
            body(&case);
            let _ = std::io::Write::write_all(&mut std::io::stdout(), RETURNED.as_bytes());
            std::process::exit(0);
        }
        let path = std::any::type_name::<F>().trim_end_matches("::{{closure}}");
        Child { test: path.split_once("::").unwrap().1.to_owned() }
    }

    /// The child runs under the test harness, with its capture of output on.
    pub fn command(&self, case: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args([&self.test, "--exact", "--include-ignored"])
            .env(CASE, case)
            .env("RUST_BACKTRACE", "0");
        // No core files, and a hang ends as SIGALRM.
        unsafe {
            command.pre_exec(|| {
                libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
                libc::alarm(240);
                Ok(())
            })
        };
        command
    }

    #[track_caller]
    pub fn returns(&self, case: &str) -> String {
        self.command(case).returns()
    }

    #[track_caller]
    pub fn aborts(&self, case: &str) -> String {
        self.command(case).aborts()
    }
}

pub fn has_returned(output: &Output) -> bool {
    output.status.success() && stdout(output).contains(RETURNED)
}

/// Each method asserts how the child ended, and gives its stderr.
pub trait Ending {
    fn returns(&mut self) -> String;
    fn aborts(&mut self) -> String;
}

impl Ending for Command {
    #[track_caller]
    fn returns(&mut self) -> String {
        let output = self.output().unwrap();
        assert!(has_returned(&output), "{}\n{}{}", output.status, stdout(&output), stderr(&output));
        stderr(&output)
    }

    #[track_caller]
    fn aborts(&mut self) -> String {
        let output = self.output().unwrap();
        assert_eq!(
            output.status.signal(),
            Some(libc::SIGABRT),
            "{}{}",
            stdout(&output),
            stderr(&output)
        );
        stderr(&output)
    }
}
