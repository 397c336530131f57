//! A song as plain data.

use crate::layer::{Audio, Layer};
use crate::mix::SongMix;
use crate::song::{SectionAudio, SongData};
use crate::stream::{Page, PageKey, Pages, Streamed};
use crate::{Song, SongPlan, Sound};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// All of a [`Song`] but its audio and its notes, as plain data. It is for moving a decoded song to where memory is
/// not shared, such as a browser's audio worklet. Its serialised form may change between versions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SongLayout {
    plan: SongPlan,
    stems: Vec<StemLayout>,
    sections: Vec<SectionAudio>,
    mix: SongMix,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StemLayout {
    volume: f32,
    shift: i64,
    /// In frames.
    length: usize,
}

impl SongLayout {
    /// The layout of `song`.
    pub fn of(song: &Song) -> Self {
        let layout = |stem: &Layer| StemLayout {
            volume: stem.volume,
            shift: stem.shift,
            length: stem.audio.len(),
        };
        Self {
            // The mixer has no use for notes.
            plan: SongPlan {
                chart: Default::default(),
                ..song.plan().clone()
            },
            stems: song.stems().iter().map(layout).collect(),
            sections: song.0.sections.clone(),
            mix: song.0.mix.clone(),
        }
    }

    /// The song again, given the sound of each of its [stems](Song::stems). Any that are left out
    /// are silent.
    pub fn with_sounds(self, sounds: impl IntoIterator<Item = Sound>) -> Song {
        let mut sounds = sounds.into_iter();
        let song = self.with_audio(|_| {
            let sound = sounds.next();
            Audio::Whole(sound.unwrap_or_else(|| Sound::from_frames(Vec::new())))
        });
        Song(Arc::new(song))
    }

    /// A streamed song again, whose files are elsewhere. Its pages come from there, by
    /// [`Mixer::add_page`](crate::Mixer::add_page).
    #[doc(hidden)]
    pub fn remote(self, number: u64, opening: impl IntoIterator<Item = (PageKey, Page)>) -> Song {
        let mut song = self.with_audio(|length| Audio::Remote { length });
        let opening = opening.into_iter().map(|(key, page)| (key, Arc::new(page)));
        song.streamed = Some(Streamed {
            number,
            opening: Pages(opening.collect()),
        });
        Song(Arc::new(song))
    }

    /// `audio_of` is given each stem's length in turn.
    fn with_audio(self, mut audio_of: impl FnMut(usize) -> Audio) -> SongData {
        let stem = |layout: &StemLayout| Layer {
            audio: audio_of(layout.length),
            volume: layout.volume,
            shift: layout.shift,
            format: None,
            file: None,
        };
        let stems = self.stems.iter().map(stem).collect();
        SongData::new(self.plan, stems, self.sections, self.mix)
    }
}
