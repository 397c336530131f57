//! Uploading builds to itch.io, through its own tool, butler.

use crate::archive::Build;
use crate::toolchain::{run, succeeds};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::process::Command;

/// A game's page on itch.io, and the butler that reaches it.
pub struct Itch {
    butler: PathBuf,
    /// `USER/GAME`.
    page: String,
}

impl Itch {
    /// Checks all that can be checked before the builds, which take minutes.
    pub fn new(butler: impl Into<PathBuf>, page: &str) -> Result<Self> {
        let is_name = |name: &str| {
            let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
            !name.is_empty() && !name.starts_with('-') && name.chars().all(is_allowed)
        };
        let names = page.split_once('/');
        ensure!(
            names.is_some_and(|(user, game)| is_name(user) && is_name(game)),
            "--itch takes USER/GAME, not {page:?}. For https://ann.itch.io/pulse that is ann/pulse."
        );
        let butler = butler.into();
        ensure!(
            succeeds(Command::new(&butler).arg("version")),
            "--itch needs butler on the PATH: https://itch.io/docs/butler/. Without it, leave \
             --itch out and upload the files by hand."
        );
        // itch.io's addresses are in lower case, whatever a name looks like on its page.
        let page = page.to_lowercase();
        Ok(Self { butler, page })
    }

    pub fn upload(&self, build: &Build) -> Result<()> {
        let target = format!("{}:{}", self.page, build.channel);
        let mut butler = Command::new(&self.butler);
        // It takes a folder, and would not look into a gzipped tar.
        run(butler.arg("push").arg(&build.folder).arg(&target))
            .with_context(|| format!("{} was not uploaded to {target}", build.archive))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::toolchain::write_script;
    use std::fs;

    #[test]
    fn a_build_goes_to_its_channel_and_a_refusal_is_reported() {
        let folder = tempfile::tempdir().unwrap();
        let butler = folder.path().join("butler");
        // It writes down its arguments, and refuses Windows.
        let script = "#!/bin/sh\nprintf '[%s]' \"$@\" >> \"$0.log\"\n[ \"${3#*:}\" != windows ]";
        write_script(&butler, script).unwrap();
        let build = |channel| Build {
            folder: "my game; $HOME".into(),
            archive: format!("pulse-{channel}.zip"),
            channel,
        };

        let itch = Itch::new(&butler, "Ann/pulse").unwrap();
        itch.upload(&build("html5")).unwrap();
        let log = fs::read_to_string(folder.path().join("butler.log")).unwrap();
        let refusal = itch.upload(&build("windows")).unwrap_err().to_string();

        assert_eq!(log, "[version][push][my game; $HOME][ann/pulse:html5]");
        assert_eq!(
            refusal,
            "pulse-windows.zip was not uploaded to ann/pulse:windows"
        );
    }

    #[test]
    fn a_bad_page_or_a_missing_butler_is_refused_at_once() {
        let error = |page| Itch::new("no-such-butler", page).err().unwrap().to_string();

        for page in [
            "pulse",
            "ann/",
            "--dry-run/x",
            "ann/pulse:linux",
            "https://ann.itch.io/x",
        ] {
            assert!(error(page).starts_with("--itch takes USER/GAME"), "{page}");
        }
        assert!(error("ann/pulse").starts_with("--itch needs butler"));
    }
}
