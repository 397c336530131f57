//! Starting a game, from the template or from an example.

mod engine;
mod project;
mod sources;

pub use engine::{Engine, copy_engine};
pub use sources::copy_assets;

use crate::workspace::{files_below, root};
use anyhow::{Context, Result, ensure};
use sources::Sources;
use std::fs;
use std::path::Path;

/// Names that cargo, Rust or Windows keeps for itself.
const RESERVED: &str =
    "alloc aux build con core crate deps examples incremental nul prn self std super test";
const MAX_NAME_LENGTH: usize = 64;

/// A project of the game's own, outside the workspace.
pub struct Project<'a> {
    pub folder: &'a Path,
    pub engine: Engine,
}

/// Writes the game into `project`, or else into the workspace. It is a copy of `example`, or else
/// of the template.
pub fn start(name: &str, example: Option<&str>, project: Option<&Project>) -> Result<()> {
    check_name(name)?;
    let folder = match project {
        Some(project) => project.folder.to_owned(),
        None => root().join("games").join(name),
    };
    ensure!(
        is_free(&folder),
        "{} exists and is not empty. Choose another place or name.",
        folder.display()
    );
    let sources = Sources::of(example)?;

    sources.write(&title_of(name), &folder)?;
    let licence = fs::read(root().join("assets/SOUNDFONT-LICENSE.txt"))?;
    write(&folder.join("SOUNDFONT-LICENSE.txt"), licence)?;
    let engine = project.map(|project| &project.engine);
    write(
        &folder.join("Cargo.toml"),
        game_manifest(name, &sources, engine)?,
    )?;

    match engine {
        Some(engine) => {
            project::write_files(name, &folder, engine)?;
            println!(
                "Made {}. There, `cargo run` plays it and `cargo xtask dist` packs it.\n{}",
                folder.display(),
                engine.describe()
            );
        }
        None => println!("Made games/{name}. `cargo xtask play {name}` plays it."),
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

/// With no `engine`, the game is a member of this workspace.
fn game_manifest(name: &str, sources: &Sources, engine: Option<&Engine>) -> Result<String> {
    let mut manifest = package_table(name);
    manifest += "\n[package.metadata.jam]\n";
    manifest += &format!("title = {:?}\n", title_of(name));
    manifest += "licenses = [\"SOUNDFONT-LICENSE.txt\"]\n";

    let source = match engine {
        Some(engine) => engine.source_of("jam-engine", ""),
        None => "workspace = true".to_owned(),
    };
    manifest += "\n[dependencies]\n";
    manifest += "# A file that needs a feature, such as \"jpeg\", \"gif\" or \"opus\", says so on screen.\n";
    manifest += &format!("jam-engine = {{ {source}, features = [] }}\n");
    manifest += "serde = { version = \"1\", features = [\"derive\"] }\n";
    manifest += &sources.other_dependencies()?;
    if let Some(engine) = engine {
        manifest += &project::workspace_tables(engine)?;
    }
    Ok(manifest)
}

/// Writes a file, and the folders above it.
fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).with_context(cannot_write)?;
    }
    fs::write(path, content).with_context(cannot_write)
}

/// Copies the files in and below `from` to the same places in `to`.
fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in files_below(from)? {
        write(&to.join(&file), fs::read(from.join(&file))?)?;
    }
    Ok(())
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

    fn project_in(folder: &Path) -> Project<'_> {
        let engine = Engine::Copied;
        Project { folder, engine }
    }

    #[test]
    fn a_project_names_no_path_of_this_machine_and_has_an_id_of_its_own() {
        let mut programs = Vec::new();
        for _ in 0..2 {
            let folder = tempfile::tempdir().unwrap();
            start("pulse-2", None, Some(&project_in(folder.path()))).unwrap();

            for file in files_below(folder.path()).unwrap() {
                let bytes = fs::read(folder.path().join(&file)).unwrap();
                let names_root = String::from_utf8_lossy(&bytes).contains(root().to_str().unwrap());
                assert!(!names_root, "{}", file.display());
            }
            assert!(
                folder
                    .path()
                    .join("engine/crates/jam-ship/Cargo.toml")
                    .exists()
            );
            programs.push(fs::read_to_string(folder.path().join("src/main.rs")).unwrap());
        }
        assert!(programs[0].contains(".id(\""));
        assert_ne!(programs[0], programs[1]);
    }

    #[test]
    fn an_example_comes_with_its_files_its_assets_and_its_crates() {
        let folder = tempfile::tempdir().unwrap();
        start("my-duet", Some("duet"), Some(&project_in(folder.path()))).unwrap();
        let read = |path| fs::read_to_string(folder.path().join(path)).unwrap();

        assert!(read("src/main.rs").contains(r#"Setup::new("My Duet")"#));
        assert!(read("src/main.rs").contains(r#"assets!("assets")"#));
        assert!(read("src/level.rs").contains("tiled::"));
        assert!(read("assets/duet/meadow.tsx").contains("meadow.png"));
        assert!(read("Cargo.toml").contains("\ntiled = "));

        let error = start("my-duet", Some("duat"), None).unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with(r#"no example is named "duat""#)
        );
    }

    #[test]
    fn nothing_is_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Cargo.toml"), "mine").unwrap();
        assert!(
            start("an-unused-name", None, Some(&project_in(folder.path())))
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
        let manifest = game_manifest("star-dance", &Sources::of(None).unwrap(), None);
        let manifest: toml::Table = manifest.unwrap().parse().unwrap();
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
