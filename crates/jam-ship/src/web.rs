//! A game as a folder that any web server can serve.

use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, run};
use anyhow::{Context, Result, anyhow};
use std::fs;
use std::path::{Path, PathBuf};
use tiny_http::{Header, Response, Server};

pub const TARGET: &str = "wasm32-unknown-unknown";

fn page(title: &str, wasm_bytes: u64) -> String {
    include_str!("index.html")
        .replace("WASM_BYTES", &wasm_bytes.to_string())
        .replace("GAME_TITLE", &html_escape::encode_text(title))
}

/// Builds each game into a folder, and returns those.
pub fn build(project: &Project, games: &[&Package]) -> Result<Vec<PathBuf>> {
    let toolchain = Toolchain::with_targets(&[TARGET])?;
    // wasm-bindgen reads a section that stripping would remove. It drops the names itself.
    let options = [
        "--release",
        "--target",
        TARGET,
        "--config",
        "profile.release.strip='debuginfo'",
    ];
    run(toolchain.cargo("build", project, games).args(options))?;
    let bind = |game: &&Package| {
        let folder = project.target_directory.join("web").join(&game.name);
        if folder.exists() {
            fs::remove_dir_all(&folder)
                .with_context(|| format!("cannot empty {}", folder.display()))?;
        }
        let wasm = toolchain
            .output(project)
            .join(TARGET)
            .join("release")
            .join(format!("{}.wasm", game.name));
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen
            .input_path(&wasm)
            .out_name("game")
            .web(true)?
            .typescript(false)
            .remove_name_section(true)
            .generate(&folder)?;
        let page = page(
            &game.details()?.title,
            fs::metadata(folder.join("game_bg.wasm"))?.len(),
        );
        fs::write(folder.join("index.html"), page)?;
        crate::notices::write(game, TARGET, &folder)?;
        Ok(folder)
    };
    games.iter().map(bind).collect()
}

/// Serves `folder` to this machine alone, until the program is stopped.
pub fn serve(folder: &Path) -> Result<()> {
    let server = Server::http("127.0.0.1:8000").or_else(|_| Server::http("127.0.0.1:0"));
    let server = server.map_err(|error| anyhow!("cannot listen on this machine: {error}"))?;
    println!(
        "Open http://{}/ to play. Ctrl+C stops the server.",
        server.server_addr()
    );
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default();
        let wanted = if path == "/" {
            "index.html"
        } else {
            path.trim_start_matches('/')
        };
        // Only what the folder lists can be served, whatever the address holds.
        let file = crate::archive::files(folder)?
            .into_iter()
            .find(|(name, _)| name == wanted);
        let kind = match wanted.rsplit('.').next() {
            Some("html") => "text/html",
            Some("js") => "text/javascript",
            Some("wasm") => "application/wasm",
            _ => "text/plain",
        };
        let headers = [("Content-Type", kind), ("Cache-Control", "no-store")];
        let headers = headers
            .into_iter()
            .flat_map(|(name, value)| Header::from_bytes(name, value));
        // A browser that has hung up needs no answer.
        let _ = match file {
            Some((_, path)) => request
                .respond(headers.fold(Response::from_data(fs::read(path)?), Response::with_header)),
            None => request.respond(Response::empty(404)),
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_stays_text() {
        let page = super::page("</title><script>Tom & WASM_BYTES", 1234);
        assert!(page.contains("<title>&lt;/title&gt;&lt;script&gt;Tom &amp; WASM_BYTES</title>"));
        assert!(page.contains("/ 1234"));
    }
}
