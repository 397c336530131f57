//! A web host like itch.io: a page that scrolls, with the game in an iframe, under a sub-path and
//! with no special headers.

use super::remote::Remote;
use oxhttp::Server;
use oxhttp::model::{Body, Request, Response, StatusCode};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use tempfile::TempDir;

/// The path under which the game's files are served.
const GAME_PATH: &str = "/html/1234/";
/// The page around the game. It is three screens high, so a key that leaks out scrolls it.
const PAGE: &str = r#"<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><body style="margin: 0; height: 300vh; scrollbar-width: none">
<style>html { scrollbar-width: none }</style>
<iframe allow="autoplay; fullscreen; gamepad" style="border: 0; width: 100vw; height: 100vh"></iframe>
<script>document.querySelector("iframe").src = "html/1234/index.html" + location.search + location.hash</script>"#;
/// The largest download that a game may be.
const MAX_ZIP_BYTES: u64 = 12_000_000;
/// What a host usually compresses.
const COMPRESSED: [&str; 6] = ["html", "js", "json", "svg", "txt", "wasm"];

/// A web server on this machine's loopback address. Once dropped, it has none of the game's files.
pub struct Site {
    address: SocketAddr,
    /// The unpacked game.
    folder: TempDir,
    pub(super) remote: Arc<Remote>,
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
        Self::of_folder(unpack(
            &target.join(format!("dist/{game}-web.zip")),
            max_bytes,
        ))
    }

    /// Serves any folder that has an `index.html`.
    pub fn of_folder(folder: TempDir) -> Self {
        let address = free_address();
        let root = folder.path().to_owned();
        let remote = Arc::new(Remote::default());
        let servers_remote = remote.clone();
        let server = Server::new(move |request| answer(request, &root, &servers_remote));
        server.bind(address).spawn().unwrap();
        Self {
            address,
            folder,
            remote,
        }
    }

    /// From now on serves code and text with gzip, as real hosts do. Returns the bytes of all files
    /// of which `counts` holds, by their paths.
    pub fn compress(&self, counts: impl Fn(&str) -> bool) -> u64 {
        let listing = Command::new("find")
            .arg(self.path(""))
            .args(["-type", "f"])
            .output();
        let mut bytes = 0;
        for path in String::from_utf8(listing.unwrap().stdout).unwrap().lines() {
            let extension = path.rsplit('.').next().unwrap_or_default();
            let mut served = path.to_owned();
            if COMPRESSED.contains(&extension) {
                let gzip = Command::new("gzip").args(["--keep", path]).status();
                assert!(gzip.unwrap().success());
                served += ".gz";
            }
            if counts(path) {
                bytes += std::fs::metadata(served).unwrap().len();
            }
        }
        bytes
    }

    /// The address of the page around the game. Its parameters are passed on to the game.
    pub fn address(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Where to put a file that the game should find beside itself.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

/// Port 0 asks the system for any free port.
fn free_address() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap()
}

/// Checks the size of a game's zip, and unpacks it into a new folder.
pub(crate) fn unpack(zip: &Path, max_bytes: u64) -> TempDir {
    let name = zip.display();
    let Ok(metadata) = zip.metadata() else {
        panic!("{name} is missing. Run `cargo xtask dist`.");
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

fn answer(request: &mut Request<Body>, root: &Path, remote: &Remote) -> Response<Body> {
    if let Some(response) = remote.answer(request) {
        return response;
    }
    let path = request.uri().path();
    // Only the type of code matters to a browser. The game must load from a host that gets the
    // others wrong.
    let content_type = match path.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "text/html",
    };
    let response = Response::builder().header("Content-Type", content_type);
    if let Some(content) = content_at(&format!("{path}.gz"), root) {
        let response = response.header("Content-Encoding", "gzip");
        return response.body(content.into()).unwrap();
    }
    let response = match content_at(path, root) {
        Some(content) => response.body(content.into()),
        None => response.status(StatusCode::NOT_FOUND).body(Body::empty()),
    };
    response.unwrap()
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
