//! A small web server, for trying a browser build.

use crate::listing::list_files;
use anyhow::{Result, anyhow};
use std::fs;
use std::path::Path;
use tiny_http::{Header, Response, ResponseBox, Server};

const USUAL_ADDRESS: &str = "127.0.0.1:8000";
/// Port 0 asks the system for any free port.
const FALLBACK_ADDRESS: &str = "127.0.0.1:0";

/// Serves `folder` to this machine only, until the program is stopped.
pub fn serve(folder: &Path) -> Result<()> {
    let server = Server::http(USUAL_ADDRESS)
        .or_else(|_| Server::http(FALLBACK_ADDRESS))
        .map_err(|error| anyhow!("cannot listen on this machine: {error}"))?;
    let address = server.server_addr();
    println!("Open http://{address}/ to play. Ctrl+C stops the server.");

    for request in server.incoming_requests() {
        let response = response_for(folder, request.url())?;
        // This fails only if the browser has hung up, and then it needs no answer.
        let _ = request.respond(response);
    }
    Ok(())
}

fn response_for(folder: &Path, url: &str) -> Result<ResponseBox> {
    let name = file_name(url);
    // The name is looked up in a listing and never joined to the folder, so `..` leads nowhere.
    let files = list_files(folder)?;
    let Some(file) = files.iter().find(|file| file.name == name) else {
        return Ok(Response::empty(404).boxed());
    };
    let response = Response::from_data(fs::read(&file.path)?)
        .with_header(header("Content-Type", content_type(name)))
        // After a rebuild, a reload must get the new files.
        .with_header(header("Cache-Control", "no-store"));
    Ok(response.boxed())
}

/// The file that a URL such as `/game.js?seed=1` asks for.
fn file_name(url: &str) -> &str {
    let path = url.split('?').next().unwrap_or_default();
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
        Some("wasm") => "application/wasm",
        _ => "text/plain",
    }
}

fn header(name: &'static str, value: &'static str) -> Header {
    Header::from_bytes(name, value).expect("our headers are ASCII")
}
