//! How soon a game's title is on screen in Chromium, on a line of 10 Mbit/s, beside a macroquad game
//! that only draws its title. The host compresses code and text with gzip.

use super::measure::{median, row};
use super::processes::{cargo, run_or_panic, target_folder, this_program};
use jam_desk::{Browser, Desk, Site, TempDir, Value, json, wait_for_some};
use std::fs;
use std::process::Stdio;

const ROUNDS: usize = 5;
const BYTES_PER_SECOND: u32 = 10_000_000 / 8;
const LATENCY_MS: u32 = 20;

/// Notes the end of the first animation frame that draws, with the bytes that had come by its start,
/// and when the page asks for a click. Times count from the request for the game's page.
const WATCH: &str = "if (window !== top) {
    let hasDrawn = false;
    for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
        // Each engine draws by another call, but all choose a program first.
        const use = prototype.useProgram;
        prototype.useProgram = function (program) { hasDrawn = true; use.call(this, program); };
    }
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => request((time) => {
        hasDrawn = false;
        const fetched = top.title ? [] : performance.getEntries();
        callback(time);
        const bytes = fetched.reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0);
        if (hasDrawn) top.title ??= { ms: performance.now(), bytes };
        if (document.body.innerText.includes('to start')) top.ready ??= performance.now();
    });
}";

const PEER_MANIFEST: &str = "
[package]
name = 'peer'
edition = '2024'
[dependencies]
macroquad = '0.4'
[profile.release]
opt-level = 's'
lto = true
strip = true";

const PEER_MAIN: &str = r#"
#[macroquad::main("")]
async fn main() {
    loop {
        macroquad::text::draw_text("Title", 200., 200., 80., macroquad::color::GOLD);
        macroquad::window::next_frame().await
    }
}"#;

const PEER_PAGE: &str = r#"<!doctype html><canvas id="glcanvas" style="width: 100vw; height: 100vh"></canvas>
<script src="gl.js"></script><script>load("peer.wasm")</script>"#;

pub fn run() {
    run_or_panic(&mut cargo("run --quiet --package jam-ship -- dist --web"));
    let peer = build_peer();
    let desk = Desk::new(48_000).uncapped();

    let peers_title = summarise(&visit(&desk, &peer, false));
    for game in ["lemmings", "rootscaped"] {
        let visits = visit(&desk, &Site::of(this_program().with_file_name(game)), true);
        let ready = median(visits.iter().map(|visit| visit.ready_ms / 1e3));
        row(
            format!("{game}: the title"),
            summarise(&visits),
            format!("macroquad {peers_title}"),
        );
        row(
            format!("{game}: all of the music"),
            format!("{ready:.2} s"),
            "",
        );
    }
}

struct Visit {
    title_ms: f64,
    bytes_before_title: f64,
    ready_ms: f64,
}

fn summarise(visits: &[Visit]) -> String {
    let seconds = median(visits.iter().map(|visit| visit.title_ms / 1e3));
    let megabytes = median(visits.iter().map(|visit| visit.bytes_before_title / 1e6));
    format!("{seconds:.2} s, after {megabytes:.2} MB")
}

/// Opens `site` in one new browser after another.
fn visit(desk: &Desk, site: &Site, has_music: bool) -> Vec<Visit> {
    site.compress(|_| false);
    let line = json!({
        "offline": false,
        "latency": LATENCY_MS,
        "downloadThroughput": BYTES_PER_SECOND,
        "uploadThroughput": BYTES_PER_SECOND,
    });
    let visit = |_| {
        let mut browser = Browser::new(desk, site, "");
        browser.emulate_desktop([960, 540]);
        browser.inject(WATCH);
        browser.call("Network.emulateNetworkConditions", line.clone());
        // A new browser is busy with itself for a moment.
        jam_desk::sleep(2.0);
        browser.navigate("");
        let mut wait_for = |name| {
            wait_for_some(name, || {
                jam_desk::sleep(0.25);
                Some(browser.evaluate(name)).filter(|value| !value.is_null())
            })
        };
        let title = wait_for("window.title");
        let ready = if has_music {
            wait_for("window.ready")
        } else {
            Value::from(0)
        };
        Visit {
            title_ms: title["ms"].as_f64().unwrap(),
            bytes_before_title: title["bytes"].as_f64().unwrap(),
            ready_ms: ready.as_f64().unwrap(),
        }
    };
    (0..ROUNDS).map(visit).collect()
}

fn build_peer() -> Site {
    let project = TempDir::new().unwrap();
    fs::create_dir(project.path().join("src")).unwrap();
    fs::write(project.path().join("Cargo.toml"), PEER_MANIFEST).unwrap();
    fs::write(project.path().join("src/main.rs"), PEER_MAIN).unwrap();
    let target = target_folder().join("web-peer");
    let mut build = cargo("build --quiet --release --target wasm32-unknown-unknown");
    run_or_panic(build.current_dir(&project).env("CARGO_TARGET_DIR", &target));

    // miniquad, which macroquad is built on, has the page's script among its sources.
    let mut metadata = cargo("metadata --format-version=1");
    let output = metadata
        .current_dir(&project)
        .stdout(Stdio::piped())
        .output();
    let metadata: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let miniquad = packages.find(|it| it["name"] == "miniquad").unwrap();
    let manifest = std::path::Path::new(miniquad["manifest_path"].as_str().unwrap());

    let site = Site::of_folder(TempDir::new().unwrap());
    fs::copy(manifest.with_file_name("js/gl.js"), site.path("gl.js")).unwrap();
    let wasm = target.join("wasm32-unknown-unknown/release/peer.wasm");
    fs::copy(wasm, site.path("peer.wasm")).unwrap();
    fs::write(site.path("index.html"), PEER_PAGE).unwrap();
    site
}
