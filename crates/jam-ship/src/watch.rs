//! `cargo xtask watch`: building a game again whenever its code is saved.
//!
//! The game gets a line of JSON on its stdin for each order, as jam-app's `watched.rs` reads them.
//! When a build is ready, the old game writes what has been played to a *handover* file and quits.
//! The new one plays that under its own rules.

use crate::project::{Package, Project};
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

const POLL: Duration = Duration::from_millis(40);
/// A game that has not handed over by then has hung.
const HAND_OVER_TIMEOUT: Duration = Duration::from_secs(5);

/// When each source file was saved.
type Stamps = BTreeMap<PathBuf, SystemTime>;

/// What we need from a line of cargo's `--message-format=json`. The fields have cargo's names.
#[derive(Deserialize)]
struct CargoLine {
    message: Option<Diagnostic>,
    executable: Option<PathBuf>,
    #[serde(default)]
    fresh: bool,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
}

enum Build {
    Built {
        program: PathBuf,
        /// Whether nothing had to be done.
        is_unchanged: bool,
    },
    /// With the first error.
    Failed(String),
}

struct Watcher<'a> {
    project: &'a Project,
    game: &'a Package,
    flags: &'a [&'a String],
    handover: PathBuf,
    /// `None` until a build has succeeded, and after a crash.
    running: Option<Child>,
    has_started_once: bool,
}

/// Runs `game` with its own `flags`, until the player quits it.
pub fn watch(project: &Project, game: &Package, flags: &[&String]) -> Result<()> {
    let folder = project.target_directory.join("watch");
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let handover = folder.join(format!("{}.json", game.name));
    // It would be that of an earlier watch.
    let _ = fs::remove_file(&handover);
    let mut watcher = Watcher {
        project,
        game,
        flags,
        handover,
        running: None,
        has_started_once: false,
    };

    let mut built_from = None;
    while !watcher.has_quit()? {
        let stamps = Some(stamp_sources(project));
        if stamps == built_from {
            thread::sleep(POLL);
            continue;
        }
        built_from = stamps;
        watcher.rebuild()?;
    }
    Ok(())
}

impl Watcher<'_> {
    /// Whether the player has quit. After a crash, the watch goes on.
    fn has_quit(&mut self) -> Result<bool> {
        let Some(status) = self
            .running
            .as_mut()
            .map(Child::try_wait)
            .transpose()?
            .flatten()
        else {
            return Ok(false);
        };
        self.running = None;
        if !status.success() {
            println!("The game has failed. Save a file to start it again, or press Ctrl+C.");
        }
        Ok(status.success())
    }

    fn rebuild(&mut self) -> Result<()> {
        let began = Instant::now();
        self.tell(json!("building"));
        match self.build()? {
            Build::Failed(error) => self.tell(json!({ "failed": error })),
            Build::Built {
                is_unchanged: true, ..
            } if self.running.is_some() => {
                self.tell(json!("go_on"));
            }
            Build::Built { program, .. } => {
                self.take_handover()?;
                self.start(&program)?;
                let seconds = began.elapsed().as_secs_f64();
                println!("Built in {seconds:.1} s. Save a .rs file to build again. F4 rehearses.");
            }
        }
        Ok(())
    }

    fn tell(&mut self, order: serde_json::Value) {
        if let Some(stdin) = self.running.as_mut().and_then(|game| game.stdin.as_mut()) {
            // This fails only if the game has just ended, which the next poll finds.
            let _ = writeln!(stdin, "{order}");
        }
    }

    fn build(&self) -> Result<Build> {
        let mut cargo = Command::new("cargo")
            .args(["build", "--message-format=json"])
            .args(self.project.selection_of(self.game)?)
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot run cargo")?;
        let mut first_error = None;
        let mut built = None;
        for line in BufReader::new(cargo.stdout.take().context("cargo has no stdout")?).lines() {
            let Ok(line) = serde_json::from_str::<CargoLine>(&line?) else {
                continue;
            };
            if let Some(Diagnostic {
                level,
                rendered: Some(text),
            }) = line.message
            {
                eprint!("{text}");
                if level == "error" {
                    first_error.get_or_insert(text);
                }
            }
            if let Some(program) = line.executable {
                let is_unchanged = line.fresh;
                built = Some(Build::Built {
                    program,
                    is_unchanged,
                });
            }
        }
        let has_succeeded = cargo.wait()?.success();
        let error = first_error.unwrap_or("The build has failed. The terminal says why.".into());
        Ok(built
            .filter(|_| has_succeeded)
            .unwrap_or(Build::Failed(error)))
    }

    /// Has the running game write the handover, and waits until it has gone.
    fn take_handover(&mut self) -> Result<()> {
        self.tell(json!("hand_over"));
        let Some(mut game) = self.running.take() else {
            return Ok(());
        };
        let asked = Instant::now();
        while game.try_wait()?.is_none() {
            if asked.elapsed() > HAND_OVER_TIMEOUT {
                println!("The game has hung, so it goes on from the build before.");
                game.kill()?;
                game.wait()?;
            }
            thread::sleep(Duration::from_millis(2));
        }
        Ok(())
    }

    fn start(&mut self, built: &Path) -> Result<()> {
        let mut program = built.to_owned();
        // Windows does not let cargo replace a program that is running.
        if cfg!(windows) {
            program = self.handover.with_extension("exe");
            fs::copy(built, &program)?;
        }
        let mut command = Command::new(&program);
        if std::mem::replace(&mut self.has_started_once, true) {
            // The game then adds to its log, and does not begin it anew.
            command.env("JAM_RELAUNCHED", "1");
        }
        let game = command
            .args(self.flags)
            .env("JAM_WATCH", &self.handover)
            .env("JAM_HANDOVER", &self.handover)
            .stdin(Stdio::piped())
            .spawn();
        self.running = Some(game.with_context(|| format!("cannot run {}", program.display()))?);
        Ok(())
    }
}

fn stamp_sources(project: &Project) -> Stamps {
    let mut stamps = Stamps::new();
    let mut folders = vec![project.workspace_root.clone()];
    while let Some(folder) = folders.pop() {
        // A file may go while it is being looked at, as an editor saves by renaming.
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name == "target" || path == project.target_directory {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if (name.ends_with(".rs") || name == "Cargo.toml")
                && let Ok(saved) = fs::metadata(&path).and_then(|file| file.modified())
            {
                stamps.insert(path, saved);
            }
        }
    }
    stamps
}
