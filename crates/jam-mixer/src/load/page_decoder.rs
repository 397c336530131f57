//! Decoding the [`Page`]s of streamed songs.

use super::attacks::{self, Attack};
use super::streamed_sound::Reader;
use super::{LoadError, StreamedSound, pins};
use crate::layer::{Audio, Layer};
use crate::render::ROUNDING_SLACK;
use crate::song::SongData;
use crate::sound::SILENCE;
use crate::stream::{Page, PageKey};
use crate::{Frame, Song};
use std::collections::BTreeMap;
use std::ops::Range;

/// How many places in one file are read at a time: the playhead, and where it will jump to.
const READERS_PER_STEM: usize = 2;
/// An open file takes about a megabyte. So only those of the latest sections stay open: enough for
/// one that plays, a fill, and the one that follows.
const OPEN_SECTIONS: usize = 3;
/// They are also closed once this many pages in a row have been of other sections.
const IDLE_PAGES: u32 = 12;

/// Decodes any page of any song. It keeps the files open, so that the next page is quick.
#[doc(hidden)]
#[derive(Default)]
pub struct PageDecoder {
    /// By the song's number and the stem's index. Of each, the one that was used last comes last.
    readers: BTreeMap<(u64, usize), Vec<Reader>>,
    /// The one that was read last comes last.
    sections: Vec<OpenSection>,
}

/// A section whose files are open.
struct OpenSection {
    song: u64,
    /// Sections that are cut from the same files count as one.
    stems: Vec<Option<usize>>,
    /// How many pages have been decoded since its last.
    idle_pages: u32,
}

impl PageDecoder {
    /// Decodes a page, if it is one of `song`.
    pub fn decode_of(&mut self, song: &Song, key: PageKey) -> Option<Page> {
        (song.0.streamed.as_ref()?.number == key.song).then(|| self.decode(&song.0, key))
    }

    /// Closes the files of the songs for whose number `keeps` is false.
    pub fn retain(&mut self, keeps: impl Fn(u64) -> bool) {
        self.readers.retain(|&(song, _), _| keeps(song));
        self.sections.retain(|section| keeps(section.song));
    }

    /// Notes that a section is read now, and closes the files that no recent section has.
    fn turn_to(&mut self, song: u64, stems: &[Option<usize>]) {
        for section in &mut self.sections {
            section.idle_pages += 1;
        }
        self.sections.retain(|section| {
            let is_the_same = section.song == song && section.stems == stems;
            !is_the_same && section.idle_pages < IDLE_PAGES
        });
        self.sections.push(OpenSection {
            song,
            stems: stems.to_vec(),
            idle_pages: 0,
        });
        if self.sections.len() > OPEN_SECTIONS {
            self.sections.remove(0);
        }
        self.readers.retain(|&(song, stem), _| {
            let has_stem = |it: &OpenSection| it.song == song && it.stems.contains(&Some(stem));
            self.sections.iter().any(has_stem)
        });
    }

    pub(crate) fn decode(&mut self, song: &SongData, key: PageKey) -> Page {
        let audio = &song.sections[key.section];
        self.turn_to(key.song, &audio.stems);
        let mut page = Page {
            layers: vec![Vec::new(); audio.stems.len()],
            ..Page::default()
        };
        let mut attacks = Vec::new();
        for (layer, index) in audio.stems.iter().enumerate() {
            let Some(index) = *index else { continue };
            let stem = &song.stems[index];
            let Audio::Streamed(sound) = &stem.audio else {
                continue;
            };
            let readers = self.readers.entry((key.song, index)).or_default();
            match read_stem(readers, stem, sound, key.frames(), &mut attacks) {
                Ok(frames) => page.layers[layer] = frames,
                Err(_) => page.is_unreadable = true,
            }
        }
        let section = &song.plan.map.form().sections[key.section];
        page.pins = pins::choose(section, attacks, audio.end, key.frames());
        page
    }
}

impl std::fmt::Debug for PageDecoder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "PageDecoder({} files)", self.readers.len())
    }
}

/// A stem's audio for the recording frames `page`, or nothing if it has none there. Adds the attacks
/// that bear on the page's pins to `attacks`.
fn read_stem(
    readers: &mut Vec<Reader>,
    stem: &Layer,
    sound: &StreamedSound,
    page: Range<i64>,
    attacks: &mut Vec<Attack>,
) -> Result<Vec<Frame>, LoadError> {
    // From here on, frames are those of the file.
    let length = sound.frame_count();
    let page = page.start + stem.shift..page.end + stem.shift;
    let in_file = |frame: i64| frame.clamp(0, length as i64) as usize;
    let searched = in_file(page.start - pins::REACH)..in_file(page.end + pins::REACH);
    if searched.is_empty() {
        return Ok(Vec::new());
    }
    let needed = attacks::audio_for(&searched, length);
    let mut reader = take_reader(readers, sound, needed.start)?;
    let audio = reader.read(needed.clone())?;

    let in_audio = searched.start - needed.start..searched.end - needed.start;
    for attack in attacks::find(audio, in_audio) {
        attacks.push(attack.as_heard(stem, needed.start as i64));
    }
    if page.end <= 0 {
        readers.push(reader);
        return Ok(Vec::new());
    }
    // The renderer may hold the file's last frame for a moment.
    let frame_at = |frame: i64| match usize::try_from(frame) {
        Ok(index) if frame < length as i64 + ROUNDING_SLACK => {
            audio[index.min(length - 1) - needed.start]
        }
        _ => SILENCE,
    };
    let frames = page.map(frame_at).collect();
    readers.push(reader);
    Ok(frames)
}

/// The reader that is near `frame`, or else a new one, or else the one that has been idle longest.
fn take_reader(
    readers: &mut Vec<Reader>,
    sound: &StreamedSound,
    frame: usize,
) -> Result<Reader, LoadError> {
    match readers.iter().rposition(|reader| reader.is_near(frame)) {
        Some(index) => Ok(readers.remove(index)),
        None if readers.len() < READERS_PER_STEM => Reader::new(sound),
        None => Ok(readers.remove(0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_is_closed_when_three_others_follow_or_it_has_been_idle_for_twelve_pages() {
        let mut decoder = PageDecoder::default();
        // Each section has one stem. This reads a page of each, and gives the stems that stay open.
        let mut read = |sections: &[usize]| -> Vec<usize> {
            for &stem in sections {
                decoder.turn_to(1, &[Some(stem)]);
                decoder.readers.entry((1, stem)).or_default();
            }
            decoder.readers.keys().map(|&(_, stem)| stem).collect()
        };

        assert_eq!(read(&[0, 1, 2, 0, 3]), [0, 2, 3]);
        assert_eq!(read(&[3; 10]), [0, 3]);
        assert_eq!(read(&[3]), [3]);
    }
}
