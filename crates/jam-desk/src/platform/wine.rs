//! A game's Windows zip, under Wine.

use crate::browser::unpack;
use crate::desk::Desk;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// Rust's standard library imports this from `bcryptprimitives.dll`. Windows 10 has it, and Wine 8
/// does not. `SystemFunction036` is the older `RtlGenRandom`.
const PROCESS_PRNG: &str = "
    unsigned char SystemFunction036(void *, unsigned long);
    __declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
        return SystemFunction036(bytes, count);
    }";

pub(super) struct Wine {
    /// Wine's own Windows. It takes a while to make, so it is kept in the target folder.
    prefix: PathBuf,
    program: PathBuf,
    _unpacked: TempDir,
}

impl Wine {
    pub fn install(desk: &Desk, target: &Path, game: &str) -> Self {
        let unpacked = unpack(
            &target.join(format!("dist/{game}-windows-x86_64.zip")),
            u64::MAX,
        );
        let folder = unpacked.path().join(game);
        fs::write(folder.join("prng.c"), PROCESS_PRNG).unwrap();
        let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
        gcc.args([
            "-shared",
            "prng.c",
            "-ladvapi32",
            "-o",
            "bcryptprimitives.dll",
        ]);
        assert!(gcc.current_dir(&folder).status().unwrap().success());

        let wine = Self {
            prefix: target.join("wine"),
            program: folder.join(format!("{game}.exe")),
            _unpacked: unpacked,
        };
        let mut boot = wine.with_prefix(desk.command("wineboot"));
        assert!(boot.arg("--init").status().unwrap().success());
        wine
    }

    /// The command that starts the game.
    pub fn command(&self) -> Command {
        let mut command = self.with_prefix(Command::new("wine"));
        command.arg(&self.program);
        command
    }

    fn with_prefix(&self, mut command: Command) -> Command {
        command
            .env("WINEPREFIX", &self.prefix)
            .env("WINEDEBUG", "-all")
            // Otherwise it offers to download .NET and a browser, and adds to the desktop's menus.
            .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
        command
    }
}

/// Wine's server would stay behind, tied to a desk that has gone.
impl Drop for Wine {
    fn drop(&mut self) {
        for flag in ["--kill", "--wait"] {
            let _ = self
                .with_prefix(Command::new("wineserver"))
                .arg(flag)
                .status();
        }
    }
}
