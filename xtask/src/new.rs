//! Starting a game from the template.

use crate::root;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

/// Names that cargo, Rust or Windows keeps for itself.
const RESERVED: &str =
    "alloc aux build con core crate deps examples incremental nul prn self std super test";

/// The template's assets, and where they lie among the examples'.
const ASSETS: [(&str, &str); 7] = [
    ("song.toml", "music/pulse.toml"),
    ("pulse/drums.ogg", "music/pulse/drums.ogg"),
    ("pulse/bass.ogg", "music/pulse/bass.ogg"),
    ("pulse/pad.ogg", "music/pulse/pad.ogg"),
    ("pulse/lead.ogg", "music/pulse/lead.ogg"),
    ("rock.svg", "art/rock.svg"),
    ("hit.ogg", "sounds/hit.ogg"),
];

fn check_name(name: &str) -> Result<()> {
    let is_plain =
        |sign: char| sign.is_ascii_lowercase() || sign.is_ascii_digit() || "-_".contains(sign);
    ensure!(
        name.starts_with(|sign: char| sign.is_ascii_lowercase())
            && name.chars().all(is_plain)
            && name.len() <= 64,
        "{name:?} cannot name a game. Start with a letter from a to z, and go on with up to 63 of those, digits, - and _."
    );
    let locked = fs::read_to_string(root().join("Cargo.lock"))?.replace('_', "-");
    let is_taken = RESERVED.split(' ').any(|word| word == name)
        || locked.contains(&format!("name = {:?}", name.replace('_', "-")));
    ensure!(
        !is_taken,
        "the name {name:?} is taken by Rust, by a game or by a crate that the engine uses. Choose another."
    );
    Ok(())
}

/// "star-dance" as "Star Dance".
fn title_of(name: &str) -> String {
    let words = name.split(['-', '_']).filter(|word| !word.is_empty());
    words
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect::<Vec<_>>()
        .join(" ")
}

fn dependency(name: &str) -> String {
    format!(
        "{name} = {{ path = {} }}",
        toml::Value::from(&*root().join("crates").join(name).to_string_lossy())
    )
}

/// Each file of the game, by its path.
fn files(name: &str, is_own_project: bool) -> Result<Vec<(String, Vec<u8>)>> {
    let (title, read) = (title_of(name), |path: &str| {
        fs::read_to_string(root().join(path))
    });
    let package = |name: &str| {
        format!(
            "[package]\nname = {name:?}\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n"
        )
    };
    let mut manifest = package(name)
        + &format!(
            "\n[package.metadata.jam]\ntitle = {title:?}\nlicenses = [\"SOUNDFONT-LICENSE.txt\"]\n\n[dependencies]\n"
        );
    let mut texts = vec![
        (
            "src/main.rs",
            include_str!("../template/main.rs").replace("\"Pulse\"", &format!("{title:?}")),
        ),
        (
            "SOUNDFONT-LICENSE.txt",
            read("assets/SOUNDFONT-LICENSE.txt")?,
        ),
    ];
    if is_own_project {
        let workspace = read("Cargo.toml")?;
        let profiles = &workspace[workspace
            .find("# Debug builds")
            .context("Cargo.toml has lost its profiles")?..];
        manifest += &format!(
            "{}\n\n[workspace]\nmembers = [\"xtask\"]\n\n{profiles}",
            dependency("jam-engine")
        );
        texts.extend([
            (
                "xtask/Cargo.toml",
                format!(
                    "{}\n[dependencies]\n{}\n",
                    package("xtask"),
                    dependency("jam-ship")
                ),
            ),
            (
                "xtask/src/main.rs",
                "fn main() -> std::process::ExitCode {\n    jam_ship::main()\n}\n".to_owned(),
            ),
        ]);
        for path in [".cargo/config.toml", ".gitignore", "Cargo.lock"] {
            texts.push((path, read(path)?));
        }
    } else {
        manifest += "jam-engine.workspace = true\n";
    }
    texts.push(("Cargo.toml", manifest));
    let mut files: Vec<_> = texts
        .into_iter()
        .map(|(path, text)| (path.to_owned(), text.into_bytes()))
        .collect();
    for (path, source) in ASSETS {
        files.push((
            format!("assets/{path}"),
            fs::read(
                root()
                    .join("crates/jam-engine/examples/assets")
                    .join(source),
            )?,
        ));
    }
    Ok(files)
}

/// Writes the game into `project`, or else into the workspace.
pub fn start(name: &str, project: Option<&Path>) -> Result<()> {
    check_name(name)?;
    let folder = project.map_or(root().join("games").join(name), Path::to_owned);
    let is_bare = |files: fs::ReadDir| files.flatten().all(|file| file.file_name() == ".git");
    ensure!(
        !folder.exists() || folder.read_dir().is_ok_and(is_bare),
        "{} exists and is not empty. Choose another place or name.",
        folder.display()
    );
    for (path, content) in files(name, project.is_some())? {
        let path = folder.join(path);
        let written = fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| fs::write(&path, content));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    match project {
        Some(_) => println!(
            "Made {}. There, `cargo run` plays it and `cargo xtask dist` packs it.",
            folder.display()
        ),
        None => println!("Made games/{name}. `cargo xtask play {name}` plays it."),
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
    fn the_template_has_at_most_70_lines() {
        assert!(include_str!("../template/main.rs").lines().count() <= 70);
    }

    #[test]
    fn a_game_in_the_workspace_takes_the_engine_from_there() {
        let files = files("star-dance", false).unwrap();
        let manifest: toml::Table =
            toml::from_slice(&files.iter().find(|file| file.0 == "Cargo.toml").unwrap().1).unwrap();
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
