//! A web host like itch.io: a page that scrolls, with the game in an iframe, under a sub-path and
//! with no special headers.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use tempfile::TempDir;
use tiny_http::{Header, Request, Response, Server};

/// The path under which the game's files are served.
const GAME_PATH: &str = "/html/1234/";
/// The page around the game. It is three screens high, so a key that leaks out scrolls it.
const PAGE: &str = r#"<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><body style="margin: 0; height: 300vh; scrollbar-width: none">
<style>html { scrollbar-width: none }</style>
<iframe allow="autoplay; fullscreen; gamepad" style="border: 0; width: 100vw; height: 100vh"></iframe>
<script>document.querySelector("iframe").src = "html/1234/index.html" + location.search</script>"#;
/// The largest download that a game may be.
const MAX_ZIP_BYTES: u64 = 8_000_000;

/// A web server on this machine's loopback address.
pub struct Site {
    server: Arc<Server>,
    /// The unpacked game.
    folder: TempDir,
}

impl Site {
    /// Serves the browser build of a game. For the program `target/debug/GAME`, that is
    /// `target/dist/GAME-web.zip`.
    pub fn of(program: impl AsRef<Path>) -> Self {
        Self::within(program, MAX_ZIP_BYTES)
    }

    /// The same for a build with more music than a game should have.
    pub fn of_any_size(program: impl AsRef<Path>) -> Self {
        Self::within(program, u64::MAX)
    }

    fn within(program: impl AsRef<Path>, max_bytes: u64) -> Self {
        let program = program.as_ref();
        let target = program.ancestors().nth(2).unwrap();
        let game = program.file_name().unwrap().display();
        let folder = unpack(&target.join(format!("dist/{game}-web.zip")), max_bytes);

        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let shared_server = server.clone();
        let root = folder.path().to_owned();
        std::thread::spawn(move || {
            for request in shared_server.incoming_requests() {
                answer(request, &root);
            }
        });
        Self { server, folder }
    }

    /// The address of the page around the game. Its parameters are passed on to the game.
    pub fn address(&self) -> String {
        format!("http://{}/", self.server.server_addr())
    }

    /// Where to put a file that the game should find beside itself.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Drop for Site {
    /// Ends the server's thread.
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// Checks the size of a game's zip, and unpacks it into a new folder.
fn unpack(zip: &Path, max_bytes: u64) -> TempDir {
    let name = zip.display();
    let Ok(metadata) = zip.metadata() else {
        panic!("{name} is missing. Run `cargo xtask dist --web`.");
    };
    assert!(
        metadata.len() <= max_bytes,
        "{name} is larger than {max_bytes} bytes"
    );

    let folder = TempDir::new().unwrap();
    let mut unzip = Command::new("unzip");
    unzip.arg("-q").arg(zip).arg("-d").arg(folder.path());
    assert!(unzip.status().unwrap().success());
    folder
}

fn answer(request: Request, root: &Path) {
    let path = request.url().split('?').next().unwrap();
    // Only a script's type matters to a browser. The game must load from a host that gets the
    // others wrong.
    let content_type = if path.ends_with(".js") {
        "text/javascript"
    } else {
        "text/html"
    };
    let response = match content_at(path, root) {
        Some(content) => Response::from_data(content),
        None => Response::from_data([]).with_status_code(404),
    };
    let header = Header::from_bytes("Content-Type", content_type).unwrap();
    // This fails if the browser has left the page, which is no error.
    let _ = request.respond(response.with_header(header));
}

/// The page, or one of the game's files in `root`.
fn content_at(path: &str, root: &Path) -> Option<Vec<u8>> {
    if path == "/" {
        return Some(PAGE.into());
    }
    let name = path.strip_prefix(GAME_PATH)?;
    let leaves_root = name.contains("..") || name.starts_with('/');
    if leaves_root {
        return None;
    }
    std::fs::read(root.join(name)).ok()
}
