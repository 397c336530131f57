//! Sets `cfg(debug_build)`. `debug_assertions` cannot tell, because a game's profile turns that off
//! for its dependencies.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(debug_build)");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        println!("cargo::rustc-cfg=debug_build");
    }
}
