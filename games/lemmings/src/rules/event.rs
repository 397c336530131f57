//! What a run reports to the sound, the view and the log.

use super::cells::is_on_board;
use super::flow::Change;
use super::lane::Kind;
use crate::actions::Act;
use jam_engine::prelude::*;

/// Something that happened in the latest tick.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The player pressed a move.
    Pressed {
        act: Act,
        grade: Grade,
        /// How late the press was. Early is negative.
        error: Seconds,
        /// Whether it is a second press for one beat, which moves nothing.
        is_repeat: bool,
    },
    /// The player pressed during a rest, which is a miss and moves nothing.
    PressedInRest,
    /// The parade was warned, fell out of step or recovered.
    Flow(Change),
    /// The leader's hop was blocked.
    Bumped,
    /// A vehicle braked for the tail.
    Braked {
        /// Where its front stands.
        cell: IVec2,
        /// False if the same vehicle braked at its last step too.
        is_new: bool,
    },
    /// The leader met a stray. It joins if the parade has room, and gives points if not.
    Met {
        has_room: bool,
    },
    /// Followers were knocked out of the parade.
    Lost {
        cause: Cause,
        /// The cell of each one.
        cells: Vec<IVec2>,
        /// Where the first few of them land, as strays.
        landings: Vec<IVec2>,
    },
    /// The leader has come further than ever in this run.
    NewRow {
        is_milestone: bool,
    },
    /// The owl's shadow fell on the leader.
    Hunted,
    /// What would have ended the run, in a mode that forgives.
    Mishap {
        cause: Cause,
        cell: IVec2,
    },
    Ended(Cause),
}

/// Why a run ended, or why followers were lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Traffic,
    Train,
    Water,
    /// Carried off the board on a log.
    Adrift,
    Ravine,
    Owl,
    GaveUp,
    /// The stage has been crossed, or the duel has been played out.
    Finished,
}

impl Cause {
    /// What kills in `cell`, which lies in a lane of `kind`.
    pub(super) fn of(kind: Kind, cell: IVec2) -> Self {
        match kind {
            Kind::Logs if !is_on_board(cell.x) => Self::Adrift,
            Kind::Logs | Kind::Pads => Self::Water,
            Kind::Railway => Self::Train,
            Kind::Cliff => Self::Ravine,
            Kind::Road | Kind::Meadow => Self::Traffic,
        }
    }

    /// Its name in the log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Traffic => "traffic",
            Self::Train => "train",
            Self::Water => "water",
            Self::Adrift => "adrift",
            Self::Ravine => "ravine",
            Self::Owl => "owl",
            Self::GaveUp => "quit",
            Self::Finished => "finished",
        }
    }

    /// Whether it befalls the leader.
    pub fn is_fatal(self) -> bool {
        !matches!(self, Self::GaveUp | Self::Finished)
    }
}
