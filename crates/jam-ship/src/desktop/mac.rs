//! An application for macOS, on both Apple's and Intel's processors.

use super::{cargo_release, stage};
use crate::archive::Build;
use crate::icon::Icon;
use crate::notices;
use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, run};
use anyhow::Result;
use html_escape::encode_text;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];

pub fn build(project: &Project, games: &[&Package]) -> Result<Vec<Build>> {
    let toolchain = Toolchain::with_targets(&TARGETS)?;
    let mut cargo = cargo_release(&toolchain, "build", project, games);
    run(cargo.args(TARGETS.map(|target| format!("--target={target}"))))?;

    let mut builds = Vec::new();
    for &game in games {
        let (build, folder) = stage(project, game, "osx", "macos-universal.zip")?;
        notices::write(game, TARGETS[0], &folder)?;
        let built = toolchain.target_dir(project);
        let programs = TARGETS.map(|target| built.join(target).join("release").join(&game.name));
        write_app(game, &programs, &folder, run)?;
        builds.push(build);
    }
    Ok(builds)
}

/// Writes `folder/TITLE.app`, whose program is all of `programs` in one. `run_tool` runs Apple's
/// tools.
fn write_app(
    game: &Package,
    programs: &[PathBuf],
    folder: &Path,
    mut run_tool: impl FnMut(&mut Command) -> Result<()>,
) -> Result<()> {
    // A file's name cannot have these two. With a dot in front it would be hidden.
    let name = game.details()?.title.replace(['/', ':'], "-");
    let app = folder.join(format!("{}.app", name.trim_start_matches('.')));
    let contents = app.join("Contents");
    fs::create_dir_all(contents.join("MacOS"))?;
    fs::create_dir_all(contents.join("Resources"))?;
    fs::write(contents.join("Info.plist"), property_list(game)?)?;
    let icon = Icon::of(game)?.to_icns()?;
    fs::write(contents.join("Resources/icon.icns"), icon)?;

    let mut lipo = Command::new("lipo");
    lipo.arg("-create").args(programs).arg("-output");
    run_tool(lipo.arg(contents.join("MacOS").join(&game.name)))?;
    // A Mac calls an application damaged unless it is signed as a whole. `-` needs no certificate.
    let mut codesign = Command::new("codesign");
    run_tool(codesign.args(["--force", "--sign", "-"]).arg(app))
}

fn property_list(game: &Package) -> Result<String> {
    let title = game.details()?.title;
    let identifier = format!("jam-engine.{}", game.name.replace('_', "-"));
    let entries = [
        ("CFBundleName", title.as_str()),
        ("CFBundleExecutable", &game.name),
        ("CFBundleIdentifier", &identifier),
        ("CFBundleShortVersionString", &game.version),
        ("CFBundleIconFile", "icon"),
        ("CFBundlePackageType", "APPL"),
        ("LSApplicationCategoryType", "public.app-category.games"),
    ];
    let mut list = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    list += "<plist version=\"1.0\">\n<dict>\n";
    for (key, text) in entries {
        list += &format!("<key>{key}</key><string>{}</string>\n", encode_text(text));
    }
    Ok(list + "<key>NSHighResolutionCapable</key><true/>\n</dict>\n</plist>\n")
}

/// Windows allows no `<` in a file's name.
#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_app_has_its_list_and_icon_before_it_is_signed_and_a_title_stays_text() {
        let game = serde_json::json!({
            "id": "tom_cat",
            "targets": [],
            "name": "tom_cat",
            "version": "1.2.3",
            "manifest_path": "Cargo.toml",
            "metadata": { "jam": { "title": "../Tom & <Jerry>" } },
        });
        let game = serde_json::from_value(game).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let app = folder.path().join("-Tom & <Jerry>.app");
        let mut calls = Vec::new();

        write_app(
            &game,
            &["arm".into(), "intel".into()],
            folder.path(),
            |tool| {
                let icon = fs::read(app.join("Contents/Resources/icon.icns"))?;
                assert_eq!(
                    icon[..8],
                    [*b"icns", (icon.len() as u32).to_be_bytes()].concat()
                );
                let words = [tool.get_program()].into_iter().chain(tool.get_args());
                calls.push(Vec::from_iter(words.map(PathBuf::from)));
                Ok(())
            },
        )
        .unwrap();

        let list = fs::read_to_string(app.join("Contents/Info.plist")).unwrap();
        assert!(list.contains("<string>../Tom &amp; &lt;Jerry&gt;</string>"));
        assert!(list.contains("<key>CFBundleExecutable</key><string>tom_cat</string>"));
        assert_eq!(
            calls[0][..5],
            ["lipo", "-create", "arm", "intel", "-output"].map(Path::new)
        );
        assert_eq!(calls[0][5], app.join("Contents/MacOS/tom_cat"));
        assert_eq!(calls[1].last(), Some(&app));
    }
}
