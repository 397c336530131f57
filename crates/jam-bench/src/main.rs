//! Prints jam-engine's figures beside its peers', as the tables of `docs/performance.md`.

#[cfg(target_os = "linux")]
mod sections;

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    return sections::main();
    #[cfg(not(target_os = "linux"))]
    {
        eprintln!("error: the benchmarks need Linux, for a private screen and audio device.");
        std::process::ExitCode::FAILURE
    }
}
