//! The four bugs. Where one is follows from the beat, so the rules, the bot and the picture agree.

use super::earth::Disc;
use jam_engine::libm::{cosf, sinf};
use jam_engine::prelude::*;

/// No part of a bug is ever further above or below its home than this.
pub const RANGE: f32 = 8.0;
/// A grub wakes when a tip comes this near, and lunges this far.
const EARSHOT: f32 = 10.5;
const LUNGE: f32 = 5.5;
/// Beats from waking to the lunge, at the least; that the lunge takes; and from it until the grub is home again.
const WARNING: f32 = 1.0;
const STRIKE: f32 = 0.3;
const RETREAT: f32 = 3.0;
const SEGMENTS: usize = 14;
/// Half the length of an ant column's line, the room for each ant, and which places have one.
pub const MARCH: f32 = 14.0;
const PACE: f32 = 2.5;
const FILE: [bool; 8] = [true, true, true, false, false, true, false, false];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Beetle,
    Ants,
    Grub,
    Centipede,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Beetle, Self::Ants, Self::Grub, Self::Centipede];

    /// How many bugs it counts as.
    pub fn cost(self) -> f32 {
        if matches!(self, Self::Ants | Self::Centipede) {
            3.0
        } else {
            1.0
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lunge {
    pub woke: f32,
    /// Always a whole beat.
    pub beat: f32,
    /// From its home to where it strikes.
    pub reach: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bug {
    pub kind: Kind,
    pub home: Vec2,
    pub phase: f32,
    /// 1 or -1.
    pub side: f32,
    /// A grub's latest.
    pub lunge: Option<Lunge>,
}

/// A bug, one ant, or one segment.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub body: Disc,
    /// Not of unit length.
    pub heading: Vec2,
    /// Its place in a centipede, or its number among the ants.
    pub index: i32,
}

impl Bug {
    /// The way that an ant column marches.
    pub fn line(&self) -> Vec2 {
        vec2(self.side, 0.35 * sinf(self.phase)).normalize()
    }

    /// How far to either side of its home it can be.
    pub fn breadth(&self) -> f32 {
        [7.0, MARCH + 2.0, LUNGE + 2.0, f32::INFINITY][self.kind as usize]
    }

    pub fn awake(&self, beat: f32) -> Option<Lunge> {
        self.lunge.filter(|lunge| beat < lunge.beat + RETREAT)
    }

    /// Wakes a sleeping grub if a tip is near. It takes aim at once, at where the tip will be if it goes straight on at
    /// `velocity`, which is for each beat. Returns the lunge.
    pub fn listen(&mut self, beat: f32, tip: Vec2, velocity: Vec2) -> Option<Lunge> {
        (self.kind == Kind::Grub
            && self.awake(beat).is_none()
            && tip.distance(self.home) < EARSHOT)
            .then_some(())?;
        let due = (beat + WARNING).ceil();
        self.lunge = Some(Lunge {
            woke: beat,
            beat: due,
            reach: (tip + velocity * (due + STRIKE - beat) - self.home).clamp_length_max(LUNGE),
        });
        self.lunge
    }

    /// Calls `visit` with each part, as it is on `beat`. A centipede's head comes last.
    pub fn parts(&self, beat: f32, half_width: f32, mut visit: impl FnMut(Part)) {
        let mut part = |at, radius, heading, index| {
            visit(Part {
                body: Disc { at, radius },
                heading,
                index,
            })
        };
        match self.kind {
            Kind::Beetle => {
                let [across, down] = [
                    self.side * 0.37 * beat + self.phase,
                    0.23 * beat + 2.0 * self.phase,
                ];
                let heading = vec2(
                    self.side * 0.37 * 5.0 * cosf(across),
                    -0.23 * 4.0 * sinf(down),
                );
                part(
                    self.home + vec2(5.0 * sinf(across), 4.0 * cosf(down)),
                    1.2,
                    heading,
                    0,
                );
            }
            Kind::Ants => {
                // Half a place on each beat, arriving on it.
                let (line, marched) = (
                    self.line(),
                    (beat.floor() + ease::smooth(2.0 * (beat - beat.floor()) - 1.0)) / 2.0
                        + self.phase,
                );
                for ant in
                    (marched - MARCH / PACE).ceil() as i32..=(marched + MARCH / PACE).floor() as i32
                {
                    if FILE[ant.rem_euclid(FILE.len() as i32) as usize] {
                        part(
                            self.home + line * PACE * (marched - ant as f32),
                            0.75,
                            line,
                            ant,
                        );
                    }
                }
            }
            Kind::Grub => {
                let Some(lunge) = self.awake(beat) else {
                    return part(self.home, 1.2, vec2(self.side, 0.0), 0);
                };
                let out = ease::progress(beat, lunge.beat, lunge.beat + STRIKE)
                    - ease::smooth(ease::progress(beat, lunge.beat + 1.0, lunge.beat + RETREAT));
                part(self.home + lunge.reach * out, 1.1, lunge.reach, 0);
            }
            Kind::Centipede => {
                let lap = 2.0 * half_width + 40.0;
                let head = (3.6 * beat + self.phase * lap) % lap - half_width - 8.0;
                for index in (0..SEGMENTS).rev() {
                    let along = head - 0.78 * index as f32;
                    let wind = 0.24 * along + self.phase;
                    let at = vec2(self.side * along, self.home.y + 3.4 * sinf(wind));
                    part(
                        at,
                        0.8,
                        vec2(self.side, 3.4 * 0.24 * cosf(wind)),
                        index as i32,
                    );
                }
            }
        }
    }
}

pub fn is_tail(part: Part) -> bool {
    part.index as usize == SEGMENTS - 1
}
