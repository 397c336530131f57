//! A benchmark's own game, which runs natively as a role of this program, and in a browser as a
//! project of its own.

use super::processes::{cargo, run_or_panic, target_folder};
use jam_engine::app::Assets;
use std::fs;
use std::path::Path;

/// Tells the native game where its assets are.
pub const ASSETS_VARIABLE: &str = "JAM_BENCH_ASSETS";

/// The rest of the game's browser version.
const WEB_MAIN: &str = r#"
mod game;
fn assets() -> jam_engine::app::Assets { jam_engine::app::assets!("assets") }
fn main() -> std::process::ExitCode { game::main() }
"#;

/// The assets of the game's native version.
pub fn assets() -> Assets {
    Assets::folder(std::env::var(ASSETS_VARIABLE).unwrap())
}

/// Makes `project` a new game of its folder's name, replaces its code and assets, and builds its web
/// zip.
pub fn build_for_the_web(project: &Path, source: &str, write_assets: fn(&Path)) {
    let name = project.file_name().unwrap();
    run_or_panic(cargo("xtask new").arg(name).arg("--path").arg(project));
    fs::write(project.join("src/main.rs"), WEB_MAIN).unwrap();
    fs::write(project.join("src/game.rs"), source).unwrap();

    let assets = project.join("assets");
    fs::remove_dir_all(&assets).unwrap();
    fs::create_dir(&assets).unwrap();
    write_assets(&assets);

    run_or_panic(&mut cargo("build --quiet --package jam-ship"));
    let target = target_folder();
    let mut dist = std::process::Command::new(target.join("debug/jam-ship"));
    dist.args(["dist", "--web"]).stdout(std::io::stderr());
    run_or_panic(dist.current_dir(project).env("CARGO_TARGET_DIR", target));
}
