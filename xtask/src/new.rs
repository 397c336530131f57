//! Starting a game from the template.

use crate::workspace::{profiles, root};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

/// Names that cargo, Rust or Windows keeps for itself.
const RESERVED: &str =
    "alloc aux build con core crate deps examples incremental nul prn self std super test";
const MAX_NAME_LENGTH: usize = 64;

/// The template's assets: the name of each in a new game, and its path among the examples' assets.
const ASSETS: [(&str, &str); 7] = [
    ("song.toml", "music/pulse.toml"),
    ("pulse/drums.ogg", "music/pulse/drums.ogg"),
    ("pulse/bass.ogg", "music/pulse/bass.ogg"),
    ("pulse/pad.ogg", "music/pulse/pad.ogg"),
    ("pulse/lead.ogg", "music/pulse/lead.ogg"),
    ("rock.svg", "art/rock.svg"),
    ("hit.ogg", "sounds/hit.ogg"),
];

/// What a project of its own takes from the workspace as it is. The lock file gives it the
/// versions that the engine was tested with.
const WORKSPACE_FILES: [&str; 3] = [".cargo/config.toml", ".gitignore", "Cargo.lock"];
const XTASK_MAIN: &str = "fn main() -> std::process::ExitCode {\n    jam_ship::main()\n}\n";

/// Writes the game into `project`, or else into the workspace.
pub fn start(name: &str, project: Option<&Path>) -> Result<()> {
    check_name(name)?;
    let folder = project.map_or(root().join("games").join(name), Path::to_owned);
    ensure!(
        is_free(&folder),
        "{} exists and is not empty. Choose another place or name.",
        folder.display()
    );

    let title = format!("{:?}", title_of(name));
    let source = include_str!("../template/main.rs").replace("\"Pulse\"", &title);
    write(&folder.join("src/main.rs"), source)?;
    write(
        &folder.join("Cargo.toml"),
        game_manifest(name, project.is_some())?,
    )?;
    let licence = fs::read(root().join("assets/SOUNDFONT-LICENSE.txt"))?;
    write(&folder.join("SOUNDFONT-LICENSE.txt"), licence)?;
    copy_assets(&root().join("crates/jam-engine/examples/assets"), &folder)?;

    if project.is_some() {
        write_workspace_files(&folder)?;
        println!(
            "Made {}. There, `cargo run` plays it and `cargo xtask dist` packs it.",
            folder.display()
        );
    } else {
        println!("Made games/{name}. `cargo xtask play {name}` plays it.");
    }
    Ok(())
}

/// Gives the game in the folder `game` the template's assets.
pub fn copy_assets(examples_assets: &Path, game: &Path) -> Result<()> {
    for (name, source) in ASSETS {
        let content = fs::read(examples_assets.join(source))?;
        write(&game.join("assets").join(name), content)?;
    }
    Ok(())
}

fn check_name(name: &str) -> Result<()> {
    let is_allowed = |character| matches!(character, 'a'..='z' | '0'..='9' | '-' | '_');
    let starts_with_letter = name.starts_with(|first: char| first.is_ascii_lowercase());
    ensure!(
        starts_with_letter && name.chars().all(is_allowed) && name.len() <= MAX_NAME_LENGTH,
        "{name:?} cannot name a game. Start with a letter from a to z, and go on with up to 63 of \
         those, digits, - and _."
    );

    // To cargo, `-` and `_` in a crate's name are the same.
    let lock_file = fs::read_to_string(root().join("Cargo.lock"))?.replace('_', "-");
    let is_a_crate = lock_file.contains(&format!("name = {:?}", name.replace('_', "-")));
    let is_reserved = RESERVED.split(' ').any(|word| word == name);
    ensure!(
        !is_a_crate && !is_reserved,
        "the name {name:?} is taken by Rust, by a game or by a crate that the engine uses. Choose \
         another."
    );
    Ok(())
}

/// Whether `folder` is missing or empty. A fresh git repository counts as empty.
fn is_free(folder: &Path) -> bool {
    match folder.read_dir() {
        Ok(entries) => entries.flatten().all(|entry| entry.file_name() == ".git"),
        Err(_) => !folder.exists(),
    }
}

/// "star-dance" as "Star Dance".
fn title_of(name: &str) -> String {
    let words = name.split(['-', '_']).filter(|word| !word.is_empty());
    let capitalised = words.map(|word| word[..1].to_uppercase() + &word[1..]);
    capitalised.collect::<Vec<_>>().join(" ")
}

fn package_table(name: &str) -> String {
    format!(
        "[package]\nname = {name:?}\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n"
    )
}

/// The line that depends on one of this checkout's crates.
fn path_dependency(name: &str) -> String {
    let folder = root().join("crates").join(name);
    let path = toml::Value::from(folder.to_string_lossy().as_ref());
    format!("{name} = {{ path = {path} }}\n")
}

fn game_manifest(name: &str, is_own_project: bool) -> Result<String> {
    let mut manifest = package_table(name);
    manifest += "\n[package.metadata.jam]\n";
    manifest += &format!("title = {:?}\n", title_of(name));
    manifest += "licenses = [\"SOUNDFONT-LICENSE.txt\"]\n";
    manifest += "\n[dependencies]\n";
    if is_own_project {
        manifest += &path_dependency("jam-engine");
        manifest += "\n[workspace]\nmembers = [\"xtask\"]\n\n";
        manifest += &profiles()?;
    } else {
        manifest += "jam-engine.workspace = true\n";
    }
    Ok(manifest)
}

/// What makes a project stand alone, with a `cargo xtask` of its own for shipping.
fn write_workspace_files(project: &Path) -> Result<()> {
    let manifest = package_table("xtask") + "\n[dependencies]\n" + &path_dependency("jam-ship");
    write(&project.join("xtask/Cargo.toml"), manifest)?;
    write(&project.join("xtask/src/main.rs"), XTASK_MAIN)?;
    for path in WORKSPACE_FILES {
        write(&project.join(path), fs::read(root().join(path))?)?;
    }
    Ok(())
}

/// Writes a file, and the folders above it.
fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).with_context(cannot_write)?;
    }
    fs::write(path, content).with_context(cannot_write)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_or_taken_name_is_refused() {
        for name in [
            "", "9lives", "My Game", "../up", "naïve", "a\"b", "lemmings", "jam_app", "glam",
            "test", "xtask",
        ] {
            assert!(check_name(name).is_err(), "{name}");
        }
        assert!(check_name("a-name_that-no-game-has2").is_ok());
        assert_eq!(title_of("star-dance_2"), "Star Dance 2");
    }

    #[test]
    fn nothing_is_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Cargo.toml"), "mine").unwrap();
        assert!(
            start("an-unused-name", Some(folder.path()))
                .unwrap_err()
                .to_string()
                .contains("not empty")
        );
        assert_eq!(
            fs::read_to_string(folder.path().join("Cargo.toml")).unwrap(),
            "mine"
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_game_in_the_workspace_takes_the_engine_from_there() {
        let manifest: toml::Table = game_manifest("star-dance", false).unwrap().parse().unwrap();
        assert_eq!(
            manifest["package"]["metadata"]["jam"]["title"].as_str(),
            Some("Star Dance")
        );
        assert_eq!(
            manifest["dependencies"]["jam-engine"]["workspace"].as_bool(),
            Some(true)
        );
        assert!(!manifest.contains_key("workspace"));
    }
}
