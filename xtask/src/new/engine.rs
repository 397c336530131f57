//! Where a project of its own gets the engine. That must work on a teammate's machine too.

use super::{copy_folder, write};
use crate::workspace::{command, names_in, root};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;
use std::process::Stdio;

/// The folder of a project that holds a copy of the engine.
pub const COPY: &str = "engine";
/// The crates that no game needs.
const LEFT_OUT: [&str; 2] = ["jam-bench", "jam-bench-scene"];
const FILES_AT_ROOT: [&str; 3] = ["Cargo.toml", "LICENSE-APACHE", "LICENSE-MIT"];

pub enum Engine {
    /// One commit of a repository.
    Git { url: String, revision: String },
    /// A copy of this checkout's crates, in the project.
    Copied,
}

impl Engine {
    /// This checkout's commit, in the repository at `url`.
    pub fn at(url: &str) -> Result<Self> {
        let url = cargo_url(url).with_context(|| {
            format!("{url:?} is no address of a repository. Give one that starts with https:// or ssh://.")
        })?;
        let revision =
            git(&["rev-parse", "HEAD"]).context("this copy of the engine is no git clone")?;
        ensure!(
            !has_changes(),
            "the engine has changes that are not committed, which the project would lack. Commit \
             and push them, or leave out --git to copy the engine into the project."
        );
        Ok(Self::Git { url, revision })
    }

    /// The repository that this checkout was cloned from, if others can fetch its commit there.
    /// Otherwise a copy.
    pub fn for_teammates() -> Self {
        let contain_head = [
            "branch",
            "--remotes",
            "--list",
            "origin/*",
            "--contains",
            "HEAD",
        ];
        let is_pushed = git(&contain_head).is_some_and(|branches| !branches.is_empty());
        let origin = git(&["remote", "get-url", "origin"]).filter(|_| is_pushed);
        let shared = origin.filter(|url| !url.starts_with("file:"));
        shared
            .and_then(|url| Self::at(&url).ok())
            .unwrap_or(Self::Copied)
    }

    /// The keys that tell cargo where one of the engine's crates is. `to_project` leads from the
    /// manifest's folder to the project's, and is empty or ends with a slash.
    pub fn source_of(&self, name: &str, to_project: &str) -> String {
        match self {
            Self::Git { url, revision } => {
                let url = toml::Value::from(url.as_str());
                format!("git = {url}, rev = \"{revision}\"")
            }
            Self::Copied => format!("path = \"{to_project}{COPY}/crates/{name}\""),
        }
    }

    /// A sentence for whoever has made the project.
    pub fn describe(&self) -> String {
        match self {
            Self::Git { url, revision } => {
                format!("It takes the engine from {url}, at commit {revision}.")
            }
            Self::Copied => format!(
                "It has a copy of the engine in {COPY}/, since no repository that others can \
                 fetch is known to hold this one. `--git URL` names one."
            ),
        }
    }
}

/// Copies what a game needs of this checkout into `folder`.
pub fn copy_engine(folder: &Path) -> Result<()> {
    let crates = root().join("crates");
    for name in names_in(&crates)? {
        if !LEFT_OUT.contains(&name.as_str()) {
            copy_folder(&crates.join(&name), &folder.join("crates").join(&name))?;
        }
    }
    for name in FILES_AT_ROOT {
        write(&folder.join(name), fs::read(root().join(name))?)?;
    }
    Ok(())
}

/// What git prints in this checkout. `None` if it fails, or is not installed.
fn git(arguments: &[&str]) -> Option<String> {
    // An archive may have been unpacked inside some other repository.
    if !root().join(".git").exists() {
        return None;
    }
    let output = command("git")
        .args(arguments)
        .stderr(Stdio::null())
        .output()
        .ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

fn has_changes() -> bool {
    let changes = git(&["status", "--porcelain", "--", "crates", "Cargo.toml"]);
    changes.is_none_or(|changes| !changes.is_empty())
}

/// A remote's address as cargo takes it, with no password or token in it. `None` for a plain path.
fn cargo_url(remote: &str) -> Option<String> {
    let Some((scheme, rest)) = remote.split_once("://") else {
        // git's short form, `git@host:path`.
        let (login, path) = remote
            .split_once(':')
            .filter(|(login, _)| login.contains('@'))?;
        return Some(format!("ssh://{login}/{}", path.trim_start_matches('/')));
    };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    Some(match authority.rsplit_once('@') {
        // Over ssh the user's name is part of the address. Over https it is often a token.
        Some((login, host)) if scheme == "ssh" => {
            let user = login.split(':').next().unwrap_or(login);
            format!("ssh://{user}@{host}{path}")
        }
        Some((_, host)) => format!("{scheme}://{host}{path}"),
        None => remote.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::cargo_url;

    #[test]
    fn a_remote_becomes_an_address_with_no_secret_in_it() {
        let cases = [
            ("https://example.org/a/b.git", "https://example.org/a/b.git"),
            (
                "https://me:token@example.org/a/@b",
                "https://example.org/a/@b",
            ),
            ("git@example.org:a/b.git", "ssh://git@example.org/a/b.git"),
            (
                "ssh://git:secret@example.org:22/b",
                "ssh://git@example.org:22/b",
            ),
            ("file:///srv/engine", "file:///srv/engine"),
        ];
        for (remote, url) in cases {
            assert_eq!(cargo_url(remote).as_deref(), Some(url));
        }
        assert_eq!(cargo_url("/home/me/engine"), None);
        assert_eq!(cargo_url(r"C:\engine"), None);
    }
}
