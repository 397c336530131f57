//! A small web server, for trying a browser build.

use crate::listing::list_files;
use anyhow::{Context, Result};
use oxhttp::model::{Body, Response, StatusCode};
use oxhttp::{ListeningServer, Server};
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::{fs, io};

const USUAL_ADDRESS: &str = "127.0.0.1:8000";
/// Port 0 asks the system for any free port.
const FALLBACK_ADDRESS: &str = "127.0.0.1:0";

/// Serves `folder` to this machine only, until the program is stopped.
pub fn serve(folder: &Path) -> Result<()> {
    let address = free_address(USUAL_ADDRESS)
        .or_else(|_| free_address(FALLBACK_ADDRESS))
        .context("cannot listen on this machine")?;
    let server = start(folder, address).with_context(|| format!("cannot listen on {address}"))?;
    println!("Open http://{address}/ to play. Ctrl+C stops the server.");
    Ok(server.join()?)
}

/// Checks that nothing listens on `wanted`, and fills in its port if that is 0.
fn free_address(wanted: &str) -> io::Result<SocketAddr> {
    TcpListener::bind(wanted)?.local_addr()
}

fn start(folder: &Path, address: SocketAddr) -> io::Result<ListeningServer> {
    let folder = folder.to_owned();
    let server = Server::new(move |request| {
        response_for(&folder, request.uri().path()).unwrap_or_else(|error| {
            eprintln!("Cannot serve {}: {error:#}", request.uri().path());
            empty_response(StatusCode::INTERNAL_SERVER_ERROR)
        })
    });
    server.bind(address).spawn()
}

fn response_for(folder: &Path, path: &str) -> Result<Response<Body>> {
    let name = file_name(path);
    // The name is looked up in a listing and never joined to the folder, so `..` leads nowhere.
    let files = list_files(folder)?;
    let Some(file) = files.iter().find(|file| file.name == name) else {
        return Ok(empty_response(StatusCode::NOT_FOUND));
    };
    let response = Response::builder()
        .header("Content-Type", content_type(name))
        // After a rebuild, a reload must get the new files.
        .header("Cache-Control", "no-store")
        .body(fs::read(&file.path)?.into())?;
    Ok(response)
}

fn empty_response(status: StatusCode) -> Response<Body> {
    let mut response = Response::new(Body::empty());
    *response.status_mut() = status;
    response
}

/// The file that a URL's path such as `/game.js` asks for.
fn file_name(path: &str) -> &str {
    if path == "/" {
        "index.html"
    } else {
        path.trim_start_matches('/')
    }
}

fn content_type(file_name: &str) -> &'static str {
    let extension = file_name.rsplit('.').next();
    match extension {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        _ => "text/plain",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpStream;
    use std::time::Duration;

    /// Only ends a test that hangs.
    const TIMEOUT: Duration = Duration::from_secs(120);

    fn status_line(mut connection: &TcpStream, url: &str) -> String {
        let request = format!("GET {url} HTTP/1.1\r\nHost: localhost\r\n\r\n");
        connection.write_all(request.as_bytes()).unwrap();
        connection.set_read_timeout(Some(TIMEOUT)).unwrap();
        let line = BufReader::new(connection).lines().next();
        line.unwrap().unwrap()
    }

    /// A browser opens several connections at once for a game's assets, and keeps them open.
    #[test]
    fn connections_that_open_together_and_stay_open_are_all_answered() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("index.html"), "A game").unwrap();
        let address = free_address(FALLBACK_ADDRESS).unwrap();
        start(folder.path(), address).unwrap();
        let connect = || TcpStream::connect(address).unwrap();

        let connections: Vec<_> = (0..32).map(|_| connect()).collect();
        for connection in &connections {
            assert_eq!(status_line(connection, "/?seed=1"), "HTTP/1.1 200 OK");
        }
        assert_eq!(status_line(&connect(), "/lost"), "HTTP/1.1 404 Not Found");
    }
}
