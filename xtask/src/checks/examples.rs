//! Running every example once. Their screenshots stay in `target/examples`.

use crate::workspace::{built, cargo, names_in, output_of, root, run, target};
use anyhow::Result;
use std::fs;
use std::process::Command;

/// The core crates' examples, but for jam-mixer's `speaker`, which would be heard.
pub const OF_CORE_CRATES: [&str; 4] = ["heard_time", "bus_and_judge", "offline", "bare_wgpu"];

pub fn run_all() -> Result<()> {
    run(&mut cargo("build --examples"))?;
    for name in names_in(&root().join("crates/jam-engine/examples"))? {
        let mut game = example(&name)?;
        game.args("--headless --seed 1 --seconds 6.1 --size 640x360".split(' '));
        game.arg("--screenshot").arg(format!("{name}.png"));
        if output_of(example(&name)?.arg("--help"))?.contains("--autoplay") {
            game.arg("--autoplay");
        }
        run(&mut game)?;
    }
    for name in OF_CORE_CRATES {
        run_core_example(example(name)?)?;
    }
    Ok(())
}

/// `bare_wgpu` opens wgpu in the default way, in which a Mesa layer asks the desktop which GPU to
/// use, and complains if there is no desktop. Any GPU will do here, so the layer is switched off.
pub fn run_core_example(mut example: Command) -> Result<()> {
    run(example.env("NODEVICE_SELECT", "1"))
}

fn example(name: &str) -> Result<Command> {
    let folder = target()?.join("examples");
    fs::create_dir_all(&folder)?;
    let mut command = Command::new(built(&format!("examples/{name}"))?);
    command.current_dir(folder);
    Ok(command)
}
