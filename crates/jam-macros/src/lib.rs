//! The procedural macros behind jam-engine's own. A game does not use this crate itself.

use proc_macro::{TokenStream, TokenTree};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Embeds the folder whose path from the crate's `Cargo.toml` is given, as a slice of each file's
/// path and content. Folders named `source` and names that start with a dot are left out.
#[proc_macro]
pub fn embed_folder(input: TokenStream) -> TokenStream {
    let code = match embedding_code(input) {
        Ok(code) => code,
        Err(message) => format!("::core::compile_error!({message:?})"),
    };
    code.parse().expect("every path in it is escaped")
}

fn embedding_code(input: TokenStream) -> Result<String, String> {
    let relative = string_in(input).ok_or("give the folder's path as a string")?;
    let package = env::var_os("CARGO_MANIFEST_DIR").ok_or("only cargo can embed assets")?;
    let folder = PathBuf::from(package).join(relative);

    let mut paths = Vec::new();
    list_shipped(&folder, "", &mut paths)
        .map_err(|error| format!("the assets in {} cannot be read: {error}", folder.display()))?;
    // The same files then make the same program on every system.
    paths.sort();

    let mut entries = String::new();
    for path in paths {
        let on_disk = folder.join(&path).display().to_string();
        entries += &format!("({path:?}, ::core::include_bytes!({on_disk:?}).as_slice()),");
    }
    // Cargo notices a file that has changed, but not one that is new. It does notice a change of
    // this variable, which jam-ship sets for each build.
    let rebuild = r#"let _ = ::core::option_env!("JAM_EMBEDDED_AT");"#;
    Ok(format!("{{ {rebuild} const {{ &[{entries}] }} }}"))
}

/// The value of the string literal that `input` starts with.
fn string_in(input: TokenStream) -> Option<String> {
    match input.into_iter().next()? {
        // A literal that has come through another macro is wrapped in a group.
        TokenTree::Group(group) => string_in(group.stream()),
        token => Some(litrs::StringLit::try_from(token).ok()?.value().to_owned()),
    }
}

/// Adds the paths in and below `folder` to `paths`, each after `prefix`.
fn list_shipped(folder: &Path, prefix: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if entry.path().is_file() {
            paths.push(format!("{prefix}{name}"));
        } else if entry.path().is_dir() && name != "source" {
            list_shipped(&entry.path(), &format!("{prefix}{name}/"), paths)?;
        }
    }
    Ok(())
}
