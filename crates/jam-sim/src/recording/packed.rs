//! A recording as few bytes: the body of format 2.
//!
//! Players keep these files, so **no number or meaning here may change**.
//!
//! It is one line of JSON, the [`Head`], and then the inputs in order. Each has:
//!
//! 1. The ticks since the input before, as a [varint](write_varint).
//! 2. One byte: `kind + 8 × player + 32 × form`.
//! 3. What its kind needs, in that form.
//!
//! | Kind | Needs | Form 0 | Form 1 | Form 2 |
//! |---|---|---|---|---|
//! | Press, release | The action, and the time | Samples from the tick's start | An `f64` | That of the one before |
//! | Hold | The action | | | |
//! | Pointer | The place | Whole steps from the one before | Two `f32` | |
//! | Stick | Two `f32` | | | |
//! | Push | The action, and an `f32` | | | |
//! | Rare | Nothing: it is the head's next | | | |
//!
//! The rules never see the time of any input but a press or a release, so that is not kept.

use super::limits::{MAX_INPUTS, too_many_inputs};
use super::{Recording, stored};
use crate::Input;
use crate::context::time_after;
use crate::input::{InputKind, TimedInput};
use glam::{Vec2, vec2};
use jam_clock::{Frames, Seconds};
use serde::{Deserialize, Serialize};

const PRESS: u8 = 0;
const RELEASE: u8 = 1;
const HOLD: u8 = 2;
const POINTER: u8 = 3;
const STICK: u8 = 4;
const PUSH: u8 = 5;
const RARE: u8 = 7;

const AS_WHOLE: u8 = 0;
const AS_FLOAT: u8 = 1;
const AS_BEFORE: u8 = 2;

/// Up to here an `f32` holds every whole number, and so the sum of two steps too.
const MAX_WHOLE: f32 = (1 << 22) as f32;
const CUT_SHORT: &str = "it is cut short";

#[derive(Serialize, Deserialize)]
struct Head {
    /// It has no inputs.
    recording: stored::Recording,
    /// The inputs that have no bytes of their own, in order.
    rare: Vec<Input>,
}

/// What an input is written relative to.
#[derive(Default)]
struct Previous {
    tick: u64,
    time: Seconds,
    pointer: Vec2,
}

#[doc(hidden)]
impl Recording {
    /// Its bytes, which compress well.
    pub fn pack(mut self) -> Vec<u8> {
        let mut writer = Writer::default();
        for timed in std::mem::take(&mut self.inputs) {
            writer.write(timed);
        }
        let head = Head {
            recording: self.into(),
            rare: writer.rare,
        };
        let mut bytes = serde_json::to_vec(&head).expect("a recording's keys are strings");
        bytes.push(b'\n');
        bytes.extend(writer.bytes);
        bytes
    }

    /// Reads what [`pack`](Self::pack) wrote. The error is a clause.
    pub fn unpack(bytes: &[u8]) -> Result<Self, String> {
        let line_end = bytes.iter().position(|&byte| byte == b'\n');
        let (head, body) = bytes.split_at(line_end.ok_or(CUT_SHORT)? + 1);
        let head: Head = serde_json::from_slice(head).map_err(|error| error.to_string())?;
        let mut reader = Reader {
            bytes: body,
            rare: head.rare.into_iter(),
            previous: Previous::default(),
        };
        let mut inputs = Vec::new();
        while !reader.bytes.is_empty() {
            if inputs.len() == MAX_INPUTS {
                return Err(too_many_inputs());
            }
            inputs.push(reader.read().ok_or("an input makes no sense")?);
        }
        Ok(Self {
            inputs,
            ..head.recording.into()
        })
    }
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    rare: Vec<Input>,
    previous: Previous,
}

impl Writer {
    fn write(&mut self, timed: TimedInput) {
        write_varint(&mut self.bytes, timed.tick - self.previous.tick);
        self.previous.tick = timed.tick;
        let tag_index = self.bytes.len();
        self.bytes.push(0);

        let player = timed.input.player;
        let (kind, form) = match timed.input.kind {
            InputKind::Press(action) => (PRESS, self.write_timed(action, timed.time)),
            InputKind::Release(action) => (RELEASE, self.write_timed(action, timed.time)),
            InputKind::Hold(action) => {
                write_varint(&mut self.bytes, action as u64);
                (HOLD, AS_WHOLE)
            }
            InputKind::Pointer(to) => (POINTER, self.write_pointer(to)),
            InputKind::Stick(to) => (STICK, self.write_floats(&to.to_array())),
            InputKind::Push(action, strength) => {
                write_varint(&mut self.bytes, action as u64);
                (PUSH, self.write_floats(&[strength]))
            }
            _ => {
                self.rare.push(timed.input);
                (RARE, AS_WHOLE)
            }
        };
        self.bytes[tag_index] = kind | player << 3 | form << 5;
    }

    // Each of these three returns the form that it has used.

    fn write_timed(&mut self, action: usize, time: Seconds) -> u8 {
        write_varint(&mut self.bytes, action as u64);
        let before = std::mem::replace(&mut self.previous.time, time);
        let frame = time.to_frames();
        if time == before {
            AS_BEFORE
        } else if frame.to_seconds() == time {
            let tick_start = time_after(self.previous.tick).to_frames();
            self.write_signed(frame.0.wrapping_sub(tick_start.0));
            AS_WHOLE
        } else {
            self.bytes.extend(time.0.to_le_bytes());
            AS_FLOAT
        }
    }

    fn write_pointer(&mut self, to: Vec2) -> u8 {
        let before = std::mem::replace(&mut self.previous.pointer, to);
        let is_whole = |at: Vec2| at == at.round() && at.abs().max_element() <= MAX_WHOLE;
        if !is_whole(before) || !is_whole(to) {
            return self.write_floats(&to.to_array());
        }
        for step in (to - before).to_array() {
            self.write_signed(step as i64);
        }
        AS_WHOLE
    }

    fn write_floats(&mut self, floats: &[f32]) -> u8 {
        for float in floats {
            self.bytes.extend(float.to_le_bytes());
        }
        AS_FLOAT
    }

    /// Zigzag coding: 0, -1, 1, -2 become 0, 1, 2, 3.
    fn write_signed(&mut self, number: i64) {
        write_varint(&mut self.bytes, (number << 1 ^ number >> 63) as u64);
    }
}

/// LEB128: seven bits in each byte, the lowest first. The top bit says that more follow.
fn write_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Its methods return `None` for bytes that no [`Writer`] writes.
struct Reader<'a> {
    bytes: &'a [u8],
    rare: std::vec::IntoIter<Input>,
    previous: Previous,
}

impl Reader<'_> {
    fn read(&mut self) -> Option<TimedInput> {
        let tick = self.previous.tick.checked_add(self.read_varint()?)?;
        self.previous.tick = tick;
        let [tag] = self.take()?;
        let kind = tag & 7;
        let player = tag >> 3 & 3;
        let form = tag >> 5;

        let mut time = time_after(tick);
        let input = match kind {
            PRESS | RELEASE => {
                let action = self.read_action()?;
                time = self.read_time(form)?;
                match kind {
                    PRESS => Input::of(InputKind::Press(action)),
                    _ => Input::of(InputKind::Release(action)),
                }
            }
            HOLD => Input::of(InputKind::Hold(self.read_action()?)),
            POINTER => Input::of(InputKind::Pointer(self.read_pointer(form)?)),
            STICK => Input::of(InputKind::Stick(self.read_floats()?)),
            PUSH => Input::push_by_index(self.read_action()?, f32::from_le_bytes(self.take()?)),
            RARE => self.rare.next()?,
            _ => return None,
        };
        let input = input.by(player.into());
        Some(TimedInput { tick, time, input })
    }

    fn read_action(&mut self) -> Option<usize> {
        self.read_varint()?.try_into().ok()
    }

    fn read_time(&mut self, form: u8) -> Option<Seconds> {
        self.previous.time = match form {
            AS_WHOLE => {
                let tick_start = time_after(self.previous.tick).to_frames();
                Frames(tick_start.0.wrapping_add(self.read_signed()?)).to_seconds()
            }
            AS_FLOAT => Seconds(f64::from_le_bytes(self.take()?)),
            AS_BEFORE => self.previous.time,
            _ => return None,
        };
        Some(self.previous.time)
    }

    fn read_pointer(&mut self, form: u8) -> Option<Vec2> {
        self.previous.pointer = match form {
            AS_WHOLE => {
                let step = vec2(self.read_signed()? as f32, self.read_signed()? as f32);
                self.previous.pointer + step
            }
            AS_FLOAT => self.read_floats()?,
            _ => return None,
        };
        Some(self.previous.pointer)
    }

    fn read_floats(&mut self) -> Option<Vec2> {
        let [x, y] = [self.take()?, self.take()?].map(f32::from_le_bytes);
        Some(vec2(x, y))
    }

    fn read_signed(&mut self) -> Option<i64> {
        let zigzag = self.read_varint()?;
        Some((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    fn read_varint(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let [byte] = self.take()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (taken, rest) = self.bytes.split_first_chunk()?;
        self.bytes = rest;
        Some(*taken)
    }
}
