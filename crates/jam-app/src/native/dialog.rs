//! Showing an error to a player who has no terminal to read it in.

/// Returns whether somebody reads stderr.
///
/// A Windows program that opens no console of its own has to ask for the one that started it.
#[cfg(windows)]
#[allow(unsafe_code)]
pub(super) fn attach_terminal() -> bool {
    use std::os::windows::io::AsRawHandle;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        // SAFETY: it takes a plain number, and only fails if there is no such console.
        safe fn AttachConsole(process: u32) -> i32;
    }
    const ATTACH_PARENT_PROCESS: u32 = u32::MAX;

    let is_attached = AttachConsole(ATTACH_PARENT_PROCESS) != 0;
    // With no console, stderr may still go to a file or a pipe.
    is_attached || !std::io::stderr().as_raw_handle().is_null()
}

/// Returns whether somebody reads stderr. After a double click it goes to a log, or to nowhere.
#[cfg(not(windows))]
pub(super) fn attach_terminal() -> bool {
    std::io::IsTerminal::is_terminal(&std::io::stderr())
}

/// Waits until the player has closed the dialog.
#[cfg(windows)]
pub(super) fn show_error(title: &str, message: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title(title)
        .set_description(message)
        .show();
}

/// Has another program show the dialog, and does not wait for it. So a script that runs the game
/// gets its exit status at once.
#[cfg(not(windows))]
pub(super) fn show_error(title: &str, message: &str) {
    use std::process::{Command, Stdio};

    // With no display there is nowhere to show it.
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].map(std::env::var_os) != [None, None];
    if !has_display && !cfg!(target_os = "macos") {
        return;
    }
    for (program, arguments) in dialog_programs(title, message) {
        let mut command = Command::new(program);
        // Whoever reads the game's output to its end must not have to wait either.
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        if command.args(arguments).spawn().is_ok() {
            return;
        }
    }
}

/// The programs that can show an error, with their arguments. Each desktop has another of them.
/// None of them gets the text as markup or as a script.
#[cfg(not(windows))]
fn dialog_programs(title: &str, message: &str) -> Vec<(&'static str, Vec<String>)> {
    let with = |program, arguments: &[&str]| {
        (program, arguments.iter().map(|&it| it.to_owned()).collect())
    };
    if cfg!(target_os = "macos") {
        let script = "on run texts
            display alert (item 1 of texts) message (item 2 of texts) as critical
        end run";
        return vec![with("osascript", &["-e", script, "--", title, message])];
    }
    let for_zenity = format!("--text={message}");
    let escaped = message.replace('&', "&amp;").replace('<', "&lt;");
    let for_qt = format!("<qt>{}</qt>", escaped.replace('\n', "<br>"));
    vec![
        with(
            "zenity",
            &["--error", "--no-markup", "--title", title, &for_zenity],
        ),
        with("kdialog", &["--title", title, "--error", &for_qt]),
        with(
            "xmessage",
            &[
                "-center",
                "-title",
                title,
                "-geometry",
                "520x140",
                "-xrm",
                XMESSAGE_WRAP,
                message,
            ],
        ),
        with(
            "notify-send",
            &["--urgency=critical", "--", title, &escaped],
        ),
    ]
}

/// Without it, xmessage puts a message on one line.
#[cfg(not(windows))]
const XMESSAGE_WRAP: &str = "*message.wrap: word";
