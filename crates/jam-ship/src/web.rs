//! Builds a game for the browser, as a folder that any web server can serve.

use crate::archive::Build;
use crate::icon::Icon;
use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, run};
use crate::{assets, notices};
use anyhow::{Context, Result};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use wasm_bindgen_cli_support::Bindgen;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// In pixels, for a browser's tab.
const ICON_SIDE: usize = 64;

/// jam-app's `Setup::id` leaves this in the wasm.
const ID_MARKER: &[u8] = b"jam-game-has-id";

/// The crates that handle samples, vertices and pixels, and so are not squeezed to the last byte.
const HOT_CRATES: [&str; 8] = [
    "jam-draw",
    "jam-mixer",
    "jam-trail",
    "libm",
    "symphonia-codec-vorbis",
    "symphonia-core",
    "tiny-skia",
    "zeno",
];

/// What a browser build is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A change builds in seconds.
    Trying,
    /// The download is as small as can be, which takes minutes more.
    Shipping,
}

impl Purpose {
    /// The name of its cargo profile. Each has a folder of its own, so neither undoes the other.
    fn profile(self) -> &'static str {
        match self {
            Self::Trying => "web",
            Self::Shipping => "web-dist",
        }
    }

    /// Cargo's arguments for that profile. Both optimise for size, and so run alike.
    pub fn cargo_arguments(self) -> Vec<String> {
        let mut settings = vec![
            "inherits='release'",
            "opt-level='z'",
            // Full stripping would remove a section that wasm-bindgen reads. It drops the names itself.
            "strip='debuginfo'",
        ];
        if self == Self::Shipping {
            settings.extend(["lto=true", "codegen-units=1"]);
        }
        // clap is not optimised at all in a release.
        let packages = HOT_CRATES.map(|name| format!("package.{name}.opt-level='s'"));
        let clap = "package.clap_builder.opt-level='z'";
        let all = settings
            .into_iter()
            .chain([clap])
            .chain(packages.iter().map(String::as_str));

        let profile = self.profile();
        let configs = all.map(|setting| format!("--config=profile.{profile}.{setting}"));
        configs.chain([format!("--profile={profile}")]).collect()
    }
}

/// Where [`build`] puts a game.
pub fn folder(project: &Project, game: &Package) -> PathBuf {
    project.target_directory.join("web").join(&game.name)
}

/// Builds each game into its [`folder`], with `index.html` at the root, where itch.io looks for it.
pub fn build(project: &Project, games: &[&Package], purpose: Purpose) -> Result<Vec<Build>> {
    let toolchain = Toolchain::with_targets(&[TARGET])?;
    let mut cargo = toolchain.cargo("build", project, games);
    run(cargo
        .args(["--target", TARGET])
        .args(purpose.cargo_arguments()))?;

    let release = toolchain
        .target_dir(project)
        .join(TARGET)
        .join(purpose.profile());
    let mut builds = Vec::new();
    for game in games {
        let folder = folder(project, game);
        write_folder(
            game,
            &release.join(format!("{}.wasm", game.name)),
            &folder,
            purpose,
        )?;
        builds.push(Build {
            folder,
            archive: format!("{}-web.zip", game.name),
            channel: "html5",
        });
    }
    Ok(builds)
}

/// Fills `folder` afresh with `game.js`, the compressed wasm, `index.html`, the assets and the licences.
fn write_folder(game: &Package, wasm: &Path, folder: &Path, purpose: Purpose) -> Result<()> {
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
    fs::remove_file(folder.join("game_bg.wasm"))?;
    let packed = compress(&wasm, purpose)?;
    fs::write(folder.join("game_bg.wasm.lzma"), &packed)?;
    fs::write(folder.join("unpack.js"), include_str!("unpack.js"))?;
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
    fs::write(folder.join("index.html"), page(&title, packed.len() as u64))?;
    fs::write(folder.join("icon.png"), Icon::of(game)?.to_png(ICON_SIDE)?)?;
    assets::write(&Project::read_with_dependencies(TARGET)?, &wasm, folder)?;
    notices::write(game, TARGET, folder)
}

/// LZMA makes code 30% smaller than a host's gzip does, and works on a host that compresses nothing.
/// `unpack.js` undoes it, and relies on these settings.
fn compress(wasm: &[u8], purpose: Purpose) -> Result<Vec<u8>> {
    let mut options = LzmaOptions::with_preset(match purpose {
        Purpose::Trying => 0,
        Purpose::Shipping => 7,
    });
    // Wasm is not aligned, so a byte's position says nothing, and the byte before it says much.
    (options.lc, options.lp, options.pb) = (4, 0, 0);
    let length = Some(wasm.len() as u64);
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, length)?;
    writer.write_all(wasm)?;
    Ok(writer.finish()?)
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
        assert!(page.contains("response.body, 1234,"));
    }
}
