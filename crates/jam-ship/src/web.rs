//! Builds a game for the browser, as a folder that any web server can serve.

use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, run};
use crate::{assets, notices};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use wasm_bindgen_cli_support::Bindgen;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// jam-app's `Setup::id` leaves this in the wasm.
const ID_MARKER: &[u8] = b"jam-game-has-id";

/// Large crates that only run at launch. They are optimised for size, since a player waits for that.
const COLD_CRATES: [&str; 8] = [
    "clap_builder",
    "naga",
    "roxmltree",
    "simplecss",
    "svgtypes",
    "toml",
    "toml_parser",
    "usvg",
];

/// Cargo's arguments for the profile of a browser build. Full stripping would remove a section that
/// wasm-bindgen reads. It drops the names itself.
pub fn profile() -> Vec<String> {
    let for_size = COLD_CRATES.map(|name| format!("package.{name}.opt-level='z'"));
    // In one unit, a crate has each generic function only once.
    let general = ["codegen-units=1", "strip='debuginfo'"].map(str::to_owned);
    let settings = for_size.into_iter().chain(general);
    let configs = settings.map(|setting| format!("--config=profile.release.{setting}"));
    configs.chain(["--release".to_owned()]).collect()
}

/// Where [`build`] puts a game.
pub fn folder(project: &Project, game: &Package) -> PathBuf {
    project.target_directory.join("web").join(&game.name)
}

/// Builds each game into its [`folder`].
pub fn build(project: &Project, games: &[&Package]) -> Result<()> {
    let toolchain = Toolchain::with_targets(&[TARGET])?;
    let mut build = toolchain.cargo("build", project, games);
    run(build.args(["--target", TARGET]).args(profile()))?;

    let release = toolchain.target_dir(project).join(TARGET).join("release");
    for game in games {
        let wasm = release.join(format!("{}.wasm", game.name));
        write_folder(game, &wasm, &folder(project, game))?;
    }
    Ok(())
}

/// Fills `folder` afresh with `game.js`, `game_bg.wasm`, `index.html`, the assets and the licences.
fn write_folder(game: &Package, wasm: &Path, folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    Bindgen::new()
        .input_path(wasm)
        .out_name("game")
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .generate(folder)?;

    let title = game.details()?.title;
    let wasm = fs::read(folder.join("game_bg.wasm"))?;
    if !wasm
        .windows(ID_MARKER.len())
        .any(|bytes| bytes == ID_MARKER)
    {
        eprintln!(
            "warning: {} has no id, so on itch.io it shares its saves with any other game of its \
             name. See `Setup::id`.",
            game.name
        );
    }
    fs::write(folder.join("index.html"), page(&title, wasm.len() as u64))?;
    assets::write(&Project::read_with_dependencies(TARGET)?, &wasm, folder)?;
    notices::write(game, TARGET, folder)
}

/// The game's `index.html`. Its progress bar needs the size of the download.
fn page(title: &str, wasm_bytes: u64) -> String {
    // The title goes in last, so that nothing in it is taken for a placeholder.
    include_str!("index.html")
        .replace("WASM_BYTES", &wasm_bytes.to_string())
        .replace("GAME_TITLE", &html_escape::encode_text(title))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_stays_text() {
        let page = super::page("</title><script>Tom & WASM_BYTES", 1234);

        assert!(page.contains("<title>&lt;/title&gt;&lt;script&gt;Tom &amp; WASM_BYTES</title>"));
        assert!(page.contains("/ 1234"));
    }
}
