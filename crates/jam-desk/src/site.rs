//! A host like itch.io: a page that scrolls, with the unpacked game in a frame, under a sub-path and with no special
//! headers.

use crate::TempDir;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use tiny_http::{Header, Response, Server};

const FOLDER: &str = "/html/1234/";
const PAGE: &str = r#"<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><body style="margin: 0; height: 300vh; scrollbar-width: none">
<style>html { scrollbar-width: none }</style>
<iframe allow="autoplay; fullscreen; gamepad" style="border: 0; width: 100vw; height: 100vh"></iframe>
<script>document.querySelector("iframe").src = "html/1234/index.html" + location.search</script>"#;

/// A web server on this machine's loopback.
pub struct Site {
    server: Arc<Server>,
    folder: TempDir,
}

impl Site {
    /// Unpacks `target/dist/GAME-web.zip`, which lies beside the folder of the game's `program`, and serves it.
    pub fn of(program: impl AsRef<Path>) -> Self {
        let program = program.as_ref();
        let zip = program.ancestors().nth(2).unwrap().join(format!(
            "dist/{}-web.zip",
            program.file_name().unwrap().display()
        ));
        assert!(
            zip.exists(),
            "{} is missing. Run `cargo xtask dist --web`.",
            zip.display()
        );
        assert!(
            zip.metadata().unwrap().len() <= 8_000_000,
            "{} is larger than 8 MB",
            zip.display()
        );
        let folder = TempDir::new().unwrap();
        assert!(
            Command::new("unzip")
                .arg("-q")
                .arg(zip)
                .arg("-d")
                .arg(folder.path())
                .status()
                .unwrap()
                .success()
        );
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let (serving, root) = (server.clone(), folder.path().to_owned());
        std::thread::spawn(move || {
            for request in serving.incoming_requests() {
                let path = request.url().split('?').next().unwrap();
                let file = path
                    .strip_prefix(FOLDER)
                    .filter(|name| !name.contains("..") && !name.starts_with('/'));
                let body = if path == "/" {
                    Some(PAGE.into())
                } else {
                    file.and_then(|name| std::fs::read(root.join(name)).ok())
                };
                let kind = Header::from_bytes(
                    "Content-Type",
                    if path.ends_with(".js") {
                        "text/javascript"
                    } else {
                        "text/html"
                    },
                );
                let status = if body.is_some() { 200 } else { 404 };
                let _ = request.respond(
                    Response::from_data(body.unwrap_or_default())
                        .with_status_code(status)
                        .with_header(kind.unwrap()),
                );
            }
        });
        Self { server, folder }
    }

    /// The address of the page around the game. Its parameters are passed on.
    pub fn address(&self) -> String {
        format!("http://{}/", self.server.server_addr())
    }

    /// Where to put a file that the game should find beside itself.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
