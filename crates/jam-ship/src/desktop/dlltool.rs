//! Lets MinGW build in a folder whose path has a space.
//!
//! rustc has MinGW's dlltool make its import libraries, with temporary files in the target folder.
//! dlltool hands their paths to the assembler as one string, which it splits at each space. So a
//! script of the same name stands in front of it, and makes those paths relative.

use crate::toolchain::{put_first_on_path, search_path_of, write_script};
use anyhow::Result;
use std::path::Path;
use std::process::Command;

/// The name that rustc looks for on the `PATH`.
const DLLTOOL: &str = "x86_64-w64-mingw32-dlltool";

/// Has `cargo` find the script before the real dlltool. It is written into `target_folder`.
pub fn wrap(cargo: &mut Command, target_folder: &Path) -> Result<()> {
    let folder = target_folder.join("mingw-tools");
    write_script(&folder.join(DLLTOOL), include_str!("dlltool.sh"))?;
    cargo.env("JAM_PATH_TO_MINGW", search_path_of(cargo));
    put_first_on_path(cargo, folder);
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn dlltool_gets_a_prefix_with_no_space_that_names_the_same_files() {
        // It makes a file as the real one does: from the last prefix, split at spaces.
        const STAND_IN: &str = "#!/bin/sh\nfor last; do :; done\ntouch ${last}h.o\n";
        let folder = tempfile::tempdir().unwrap();
        let [mingw, target] = ["mingw", "Jo's game"].map(|name| folder.path().join(name));
        write_script(&mingw.join(DLLTOOL), STAND_IN).unwrap();

        let mut rustc = Command::new(DLLTOOL);
        rustc.current_dir(&folder);
        put_first_on_path(&mut rustc, mingw);
        wrap(&mut rustc, &target).unwrap();
        rustc.arg("--temp-prefix").arg(target.join("kernel32.dll"));

        assert!(rustc.status().unwrap().success());
        assert!(target.join("kernel32.dllh.o").exists());
    }
}
