//! Changing a song's speed without changing its pitch: a phase vocoder that keeps attacks sharp.
//!
//! # The method
//!
//! The output is built from short, overlapping pieces of the song, called *windows*. Each window is
//! played at its normal speed, which keeps the pitch. In the output, windows are always one *hop*
//! apart. In the song, they are read further apart to play faster, and closer together to play
//! slower:
//!
//! ```text
//! read from the song, at speed 2    [------ 0 ------]
//!                                           [------ 1 ------]
//!                                                   [------ 2 ------]
//! added to the output               [------ 0 ------]
//!                                       [------ 1 ------]
//!                                           [------ 2 ------]
//! ```
//!
//! Moved like this, the waves in two windows no longer line up, and would partly cancel. So each
//! window takes these steps:
//!
//! 1. Choose where in the song to read it ([`placement`]).
//! 2. Turn it into a spectrum ([`stft`]).
//! 3. Rotate the phase of each partial, so that it continues the window before ([`phases`]).
//! 4. Turn it back into samples, and add those to the output ([`stft`] again).
//!
//! # Attacks
//!
//! A plain phase vocoder smears a drum hit, because each window that holds the hit puts it at a
//! different time, and because rotated phases spread it over the whole window. To prevent that, the
//! loader marks a song's main attacks as *pins*:
//!
//! - All windows that hold a pin are read as if the speed were 1, so they agree on its time. Only
//!   the audio between pins is stretched.
//! - The frequencies that the attack makes louder get their original phases back. Notes that are
//!   held through the attack keep their rotation, and ring on smoothly.
//!
//! # No drift
//!
//! Window number `n` is centred on game frame `n × HOP`, and its place in the song comes from the
//! tempo map and not from the window before. So the vocoder can start at any frame, and cannot
//! drift from the beat.

mod phases;
mod placement;
mod stft;

use super::track::Track;
use crate::Frame;
use crate::sound::SILENCE;
use phases::Rotations;
use placement::Placement;
use realfft::RealFftPlanner;
use stft::{HALF_WINDOW, HOP, Spectrum, Stft, WINDOW};

/// To measure an attack, a window is centred this many frames after its pin: about 5 ms. The loud
/// start of the sound then lies where the window has the most weight.
const ATTACK_CENTRE: i64 = 256;

/// The phase vocoder of one song.
pub(super) struct Stretcher {
    stft: Stft,
    rotations: Rotations,
    /// The spectrum of the window that is being added.
    current: Spectrum,
    /// The spectrum of a window that is only compared with, and never played.
    reference: Spectrum,
    /// The sum of the windows so far, over the length of the latest one. No later window reaches
    /// its first hop, so that hop is finished output.
    overlap: Vec<Frame>,
    /// The number of that finished hop. Hop `n` begins at game frame `n × HOP`.
    finished_hop: Option<i64>,
    /// Where the latest window was read.
    previous: Option<Placement>,
}

impl Stretcher {
    pub fn new(planner: &mut RealFftPlanner<f32>) -> Self {
        Self {
            stft: Stft::new(planner),
            rotations: Rotations::new(),
            current: Spectrum::new(),
            reference: Spectrum::new(),
            overlap: vec![SILENCE; WINDOW],
            finished_hop: None,
            previous: None,
        }
    }

    /// Forgets the output so far. Call it for each new song.
    pub fn reset(&mut self) {
        self.finished_hop = None;
    }

    /// Fills `out`, which begins at game frame `start`, with the stretched track.
    pub fn render(&mut self, track: &Track, out: &mut [Frame], start: i64) {
        let mut done = 0;
        while done < out.len() {
            let frame = start + done as i64;
            self.finish_hop(track, frame.div_euclid(HOP as i64));

            let offset = frame.rem_euclid(HOP as i64) as usize;
            let length = (out.len() - done).min(HOP - offset);
            out[done..done + length].copy_from_slice(&self.overlap[offset..offset + length]);
            done += length;
        }
    }

    /// Makes hop number `hop` the finished one.
    ///
    /// A window reaches two hops to each side of its centre. So this hop is the sum of the four
    /// windows from `hop - 1` to `hop + 2`.
    fn finish_hop(&mut self, track: &Track, hop: i64) {
        if self.finished_hop == Some(hop) {
            return;
        }
        // In steady play the first three are there already. After a start or a seek they are not.
        // Adding four windows also pushes all older audio out of `overlap`.
        if self.finished_hop != Some(hop - 1) {
            self.previous = None;
            self.rotations.reset();
            for window in hop - 1..=hop + 1 {
                self.add_window(track, window);
            }
        }
        self.add_window(track, hop + 2);
        self.finished_hop = Some(hop);
    }

    /// Moves `overlap` on by one hop, and adds window number `window` to it.
    fn add_window(&mut self, track: &Track, window: i64) {
        let game_frame = window * HOP as i64;
        let placement = Placement::of_window_at(track, game_frame);
        self.stft
            .analyse(track, placement.centre, game_frame, &mut self.current);

        if let Some(previous) = self.previous {
            // A window that is read exactly one hop after the one before lines up with it as it is.
            let seamless_centre = previous.centre + HOP as i64;
            if placement.centre != seamless_centre {
                self.stft
                    .analyse(track, seamless_centre, game_frame, &mut self.reference);
                self.rotations.line_up(&self.current, &self.reference);
            }
            // This is done once for each pin. Its other windows keep the same rotations.
            if let Some(pin) = placement.pin
                && placement.pin != previous.pin
            {
                let pin_game_frame = game_frame + pin - placement.centre;
                self.restore_attack(track, pin, pin_game_frame);
            }
        }
        self.previous = Some(placement);
        self.rotations.apply(&mut self.current);

        self.overlap.copy_within(HOP.., 0);
        self.overlap[WINDOW - HOP..].fill(SILENCE);
        self.stft.overlap_add(&mut self.current, &mut self.overlap);
    }

    /// Gives the attack at song frame `pin` its original phases. It is heard at `game_frame`.
    fn restore_attack(&mut self, track: &Track, pin: i64, game_frame: i64) {
        // The window that ends on the pin holds only what was sounding before it.
        self.stft
            .analyse(track, pin - HALF_WINDOW, game_frame, &mut self.reference);
        self.rotations.measure_before_attack(&self.reference);

        self.stft
            .analyse(track, pin + ATTACK_CENTRE, game_frame, &mut self.reference);
        self.rotations.reset_where_louder(&self.reference);
    }
}
