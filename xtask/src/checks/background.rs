//! A command that runs beside the other checks. Its output is held back, so that theirs stays
//! readable.

use crate::workspace::{check_status, describe};
use anyhow::{Context, Result};
use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::NamedTempFile;

pub struct Background {
    child: Child,
    command_line: String,
    output: NamedTempFile,
}

impl Background {
    /// Starts a command that takes only the processor time that nothing else wants.
    pub fn when_idle(command: &mut Command) -> Result<Self> {
        let background = Self::start(command)?;
        lower_priority(background.child.id());
        Ok(background)
    }

    /// Starts a `cargo test`, and waits until it runs its first test program. By then cargo has
    /// unlocked the target folder, so other cargo commands cannot hold it up.
    pub fn cargo_test(command: &mut Command) -> Result<Self> {
        let mut background = Self::start(command)?;
        while background.child.try_wait()?.is_none() && !background.output()?.contains("Running") {
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(background)
    }

    /// Waits for its end, which must be a success, and prints its output.
    pub fn finish(mut self) -> Result<()> {
        let status = self.child.wait()?;
        print!("{}", self.output()?);
        check_status(&self.command_line, status)
    }

    fn start(command: &mut Command) -> Result<Self> {
        let command_line = describe(command);
        let output = NamedTempFile::new()?;
        let child = command
            .stdout(output.as_file().try_clone()?)
            .stderr(output.as_file().try_clone()?)
            .spawn()
            .with_context(|| format!("cannot run `{command_line}`"))?;
        Ok(Self {
            child,
            command_line,
            output,
        })
    }

    fn output(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(&self.output)?).into_owned())
    }
}

/// When another check fails, this one is not waited for.
impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Makes the commands that start from now on give way to those that run already.
pub fn lower_own_priority() {
    lower_priority(std::process::id());
}

/// A process passes its priority on to those that it starts later. Where there is no `renice`, as
/// on Windows, the checks only take longer.
fn lower_priority(process: u32) {
    let _ = Command::new("renice")
        .args(["-n", "19", "-p", &process.to_string()])
        .stdout(Stdio::null())
        .status();
}
