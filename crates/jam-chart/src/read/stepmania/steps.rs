//! A chart's notes: measures of four beats between commas, with a row on each line and a letter for
//! each lane.

use crate::error::Fault;
use crate::{Note, NoteKind};
use jam_clock::Beats;

const BEATS_PER_MEASURE: f64 = 4.0;
const MAX_LANES: usize = 64;

#[derive(Default)]
pub(super) struct Steps {
    pub notes: Vec<Note>,
    pub lanes: usize,
    /// For each lane, the index of its hold or roll that has not ended.
    open: Vec<Option<usize>>,
    /// How many there are of each thing that is warned of or left out.
    pub lifts: usize,
    pub unpaired: usize,
    pub decorations: usize,
}

impl Steps {
    /// `text` starts on line number `first_line`.
    pub fn read(text: &str, first_line: usize) -> Result<Self, Fault> {
        let mut steps = Self::default();
        let mut line = first_line;
        // In a chart for two, each player has all the measures.
        for player in text.split('&') {
            for (index, measure) in player.split(',').enumerate() {
                steps.read_measure(measure, index, line)?;
                line += measure.bytes().filter(|&byte| byte == b'\n').count();
            }
            for lane in 0..steps.lanes {
                steps.abandon_hold(lane);
            }
        }
        Ok(steps)
    }

    fn read_measure(
        &mut self,
        measure: &str,
        index: usize,
        first_line: usize,
    ) -> Result<(), Fault> {
        let rows = (first_line..).zip(measure.split('\n').map(str::trim));
        let rows = rows.filter(|(_, row)| !row.is_empty());
        let count = rows.clone().count() as f64;
        for (place, (line, row)) in rows.enumerate() {
            let beat = Beats(BEATS_PER_MEASURE * (index as f64 + place as f64 / count));
            self.read_row(row, beat)
                .map_err(|cause| Fault::on_line(line, cause))?;
        }
        crate::read::check_size(0, self.notes.len())
    }

    fn read_row(&mut self, row: &str, beat: Beats) -> Result<(), String> {
        let mut lane = 0;
        let mut letters = row.chars();
        while let Some(letter) = letters.next() {
            // A note can have a sound or an attack in brackets.
            if let '[' | '{' = letter {
                letters.find(|letter| matches!(letter, ']' | '}'));
                self.decorations += 1;
                continue;
            }
            if lane == MAX_LANES {
                return Err(format!(
                    "this row has more than the limit of {MAX_LANES} lanes."
                ));
            }
            self.read_letter(letter, beat, lane)?;
            lane += 1;
        }
        if self.lanes != 0 && lane != self.lanes {
            return Err(format!(
                "this row has {lane} lanes, and those before it have {}.",
                self.lanes
            ));
        }
        self.lanes = lane;
        Ok(())
    }

    fn read_letter(&mut self, letter: char, beat: Beats, lane: usize) -> Result<(), String> {
        if self.open.len() <= lane {
            self.open.push(None);
        }
        let kind = match letter.to_ascii_uppercase() {
            '0' => return Ok(()),
            '1' => NoteKind::Tap,
            '2' => NoteKind::Hold,
            '4' => NoteKind::Roll,
            'M' => NoteKind::Mine,
            'L' => {
                self.lifts += 1;
                NoteKind::Tap
            }
            '3' => {
                match self.open[lane].take() {
                    Some(head) => self.notes[head].length = beat - self.notes[head].beat,
                    None => self.unpaired += 1,
                }
                return Ok(());
            }
            // Fakes, key sounds and attacks.
            'F' | 'K' | 'A' => {
                self.decorations += 1;
                return Ok(());
            }
            _ => return Err(format!("{letter:?} is no kind of note.")),
        };
        let note = Note {
            kind,
            ..Note::tap(beat, lane as u8)
        };
        if note.is_long() {
            self.abandon_hold(lane);
            self.open[lane] = Some(self.notes.len());
        }
        self.notes.push(note);
        Ok(())
    }

    /// Makes a tap of the lane's hold, if it has one that has not ended.
    fn abandon_hold(&mut self, lane: usize) {
        if let Some(head) = self.open[lane].take() {
            self.notes[head].kind = NoteKind::Tap;
            self.unpaired += 1;
        }
    }
}
