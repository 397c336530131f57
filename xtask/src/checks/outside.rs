//! Building a project that lies outside the workspace, at little cost.

use crate::workspace::{cargo, target};
use anyhow::Result;
use std::path::Path;
use std::process::Command;

/// Cargo compiles our crates again for a project that has them as dependencies. These are fast
/// enough unoptimised for a short headless run, and then compile in a fraction of the time.
const UNOPTIMISED: [&str; 4] = ["jam-draw", "jam-mixer", "jam-rhythm", "jam-trail"];

/// Lines for the end of a manifest, which turn on the features that the workspace's tests and tools
/// add to the engine's dependencies. Without them cargo would compile winit, X11 and Wayland again.
/// If they go out of date, the checks only take longer.
pub const WORKSPACE_FEATURES: &str = r#"
[target.'cfg(target_os = "linux")'.dependencies]
rand = { version = "*", default-features = false, features = ["std", "sys_rng"] }
rustix = { version = "1", features = ["stdio", "termios"] }
x11rb = { version = "*", features = ["res", "xtest"] }
"#;

/// A cargo command in `project`. It uses the workspace's target folder, and so the third-party
/// crates that are compiled there already.
pub fn cargo_in(project: &Path, arguments: &str) -> Result<Command> {
    let mut settings = vec!["--config profile.dev.opt-level=0".to_owned()];
    for name in UNOPTIMISED {
        settings.push(format!("--config profile.dev.package.{name}.opt-level=0"));
    }
    let mut command = cargo(&format!("{} {arguments}", settings.join(" ")));
    command.current_dir(project);
    command.env("CARGO_TARGET_DIR", target()?);
    Ok(command)
}
