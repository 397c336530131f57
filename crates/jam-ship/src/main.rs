//! The packaging commands, as a program.

fn main() -> std::process::ExitCode {
    jam_ship::main()
}
