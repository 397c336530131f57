//! A child process that does not outlive its test.

use std::process::{Child, Command};

/// A child process that is killed when this is dropped, even if the test panics.
pub struct Process {
    pub(crate) child: Child,
}

impl Process {
    /// Starts `command`.
    pub fn start(command: &mut Command) -> Self {
        match command.spawn() {
            Ok(child) => Self { child },
            Err(error) => {
                panic!("cannot run {command:?}: {error}. `cargo xtask test` installs it.")
            }
        }
    }

    /// Sends a Unix signal, such as `STOP`.
    pub fn signal(&self, name: &str) {
        let id = self.child.id().to_string();
        // The shell has `kill` built in. A small container may lack the program of that name.
        Command::new("sh")
            .args(["-c", r#"kill -s "$0" "$1""#, name, &id])
            .status()
            .unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if the process has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
