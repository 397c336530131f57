//! A progress bar on the terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The steps of a full bar.
const STEPS: u64 = 1000;

/// Shows how far a piece of work has got. Dropping it clears the bar.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start(label: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg} {bar:40} {percent}%")
            .expect("the template is valid");
        let bar = ProgressBar::new(STEPS)
            .with_style(style)
            .with_message(label)
            .with_finish(ProgressFinish::AndClear);
        Self(bar)
    }

    /// Shows how much is done, from 0 to 1.
    pub fn set(&self, share: f32) {
        self.0.set_position((share * STEPS as f32) as u64);
    }
}
