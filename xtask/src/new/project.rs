//! What makes a game a project of its own: a `cargo xtask` for shipping, a README and a workflow.

use super::engine::{COPY, Engine, copy_engine};
use super::{package_table, title_of, write};
use crate::system::{Need, apt_names};
use crate::workspace::{profiles, root};
use anyhow::Result;
use std::fs;
use std::path::Path;

/// What it takes from the workspace as it is. The lock file gives it the versions that the engine
/// was tested with.
const WORKSPACE_FILES: [&str; 4] = [
    ".cargo/config.toml",
    ".gitattributes",
    ".gitignore",
    "Cargo.lock",
];
const XTASK_MAIN: &str = "fn main() -> std::process::ExitCode {\n    jam_ship::main()\n}\n";

/// The end of the game's manifest.
pub fn workspace_tables(engine: &Engine) -> Result<String> {
    let mut tables = "\n[workspace]\nmembers = [\"xtask\"]\n".to_owned();
    if matches!(engine, Engine::Copied) {
        tables += &format!("exclude = [\"{COPY}\"]\n");
    }
    // Cargo warns of a profile for a crate that the game does not have.
    let for_opus = "# With the feature \"opus\": opus-pure.";
    let profiles = profiles()?.replace("opus-pure.", for_opus);
    Ok(format!("{tables}\n{profiles}"))
}

pub fn write_files(name: &str, project: &Path, engine: &Engine) -> Result<()> {
    let source = engine.source_of("jam-ship", "../");
    let manifest =
        package_table("xtask") + &format!("\n[dependencies]\njam-ship = {{ {source} }}\n");
    write(&project.join("xtask/Cargo.toml"), manifest)?;
    write(&project.join("xtask/src/main.rs"), XTASK_MAIN)?;
    for path in WORKSPACE_FILES {
        write(&project.join(path), fs::read(root().join(path))?)?;
    }

    let mut readme = fill_in(include_str!("../../template/project/README.md"), name);
    match engine {
        Engine::Git { url, .. } => {
            let url = toml::Value::from(url.as_str()).to_string();
            readme +=
                &include_str!("../../template/project/pinned-engine.md").replace("{url}", &url);
        }
        Engine::Copied => {
            readme += include_str!("../../template/project/copied-engine.md");
            copy_engine(&project.join(COPY))?;
        }
    }
    write(&project.join("README.md"), readme)?;
    let workflow = fill_in(include_str!("../../template/project/build.yml"), name);
    write(&project.join(".github/workflows/build.yml"), workflow)
}

/// A template with its blanks filled. A game's `name` has only letters, digits, `-` and `_`.
fn fill_in(template: &str, name: &str) -> String {
    template
        .replace("{title}", &title_of(name))
        .replace("{rust}", env!("CARGO_PKG_RUST_VERSION"))
        .replace("{building}", &apt_names(&[Need::Building]))
        .replace("{playing}", &apt_names(&[Need::Drawing, Need::Windows]))
}
