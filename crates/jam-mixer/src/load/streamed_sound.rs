//! A file that stays compressed, and of which any part can be decoded.

use super::converter::Converter;
use super::decoder::{Decoder, Mark, Opener, SeekIndex};
use super::{AudioFile, LoadError, SoundLoader};
use crate::sound::SILENCE;
use crate::{FileFormat, Frame, Song, Sound};
use jam_clock::{Frames, SAMPLE_RATE, Seconds};
use std::ops::Range;
use std::sync::Arc;

/// A file's length is measured by decoding this much of its end.
const ENDING: Seconds = Seconds(0.2);
/// A reader decodes on through this many frames that nobody wants, rather than seek.
const NEAR: usize = 20_000;
/// A file that ends this many frames earlier than it did when it was opened has been changed.
const TOO_SHORT: usize = 4800;

/// Audio that is decoded only when it is read. Clones share the file.
#[doc(hidden)]
#[derive(Clone)]
pub struct StreamedSound(Arc<Indexed>);

struct Indexed {
    opener: Opener,
    index: SeekIndex,
    format: FileFormat,
    /// In frames at 48 kHz.
    length: usize,
}

impl StreamedSound {
    /// How long it lasts.
    pub fn length(&self) -> Seconds {
        Frames(self.0.length as i64).to_seconds()
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.0.length
    }

    /// What kind of file it is.
    pub fn format(&self) -> &FileFormat {
        &self.0.format
    }

    /// Decodes a part of it. That is silent if the file can no longer be read.
    pub fn excerpt(&self, times: Range<Seconds>) -> Sound {
        let index = |time: Seconds| (time.to_frames().0.max(0) as usize).min(self.0.length);
        let frames = index(times.start)..index(times.end);
        let read = Reader::new(self).and_then(|mut reader| {
            reader.read(frames.clone())?;
            Ok(reader.buffer)
        });
        let mut audio = read.unwrap_or_default();
        audio.resize(frames.len(), SILENCE);
        Sound::of_finite_frames(audio)
    }
}

impl std::fmt::Debug for StreamedSound {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "StreamedSound({} frames)", self.0.length)
    }
}

/// Makes a [`StreamedSound`], by finding a file's length and a way to seek in it.
#[doc(hidden)]
pub struct StreamLoader {
    converter: Converter,
    marks: Vec<Mark>,
    /// Whether the sample rate has changed. No resampler can start after that.
    has_changed_rate: bool,
    /// The result, if the file's timestamps have given it.
    found: Option<StreamedSound>,
    has_tried_timestamps: bool,
}

impl StreamLoader {
    /// Reads the file's header, and refuses a file that cannot be played.
    pub fn new(file: &AudioFile) -> Result<Self, LoadError> {
        let mut decoder = Decoder::new(file, Song::MAX_STREAMED_LENGTH)?;
        decoder.keep_m4a_delay();
        Ok(Self {
            converter: Converter::new(decoder),
            marks: Vec::new(),
            has_changed_rate: false,
            found: None,
            has_tried_timestamps: false,
        })
    }

    /// How long the file is, if it says.
    pub(super) fn stated_length(&self) -> Option<Seconds> {
        self.converter.decoder.stated_length
    }

    /// Decodes the whole file into memory after all.
    pub(super) fn into_sound_loader(self) -> SoundLoader {
        SoundLoader::of(self.converter.decoder).for_song()
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.converter.decoder.progress()
    }

    /// Does a few milliseconds of work, and returns whether it is done. Most files take one step.
    pub fn step(&mut self) -> Result<bool, LoadError> {
        self.try_timestamps();
        if self.found.is_some() {
            return Ok(true);
        }
        self.listen(&mut Vec::new())
    }

    /// The same for a caller who wants to hear all of the file. It appends a second of that.
    pub fn listen(&mut self, out: &mut Vec<Frame>) -> Result<bool, LoadError> {
        let converter = &mut self.converter;
        let goal = converter.position + SAMPLE_RATE as usize;
        // A mark must follow a packet, and not a gap or the start of a stream.
        let mut is_after_packet = false;
        while !converter.is_done && (converter.position < goal || !is_after_packet) {
            let packets_before = converter.decoder.packets_read;
            converter.pull(out)?;
            is_after_packet = converter.decoder.packets_read > packets_before;
            self.has_changed_rate |= converter.decoder.rate() != converter.decoder.format.rate;
        }
        if !converter.is_done && !self.has_changed_rate {
            self.marks.push(converter.decoder.mark());
        }
        Ok(converter.is_done)
    }

    /// Does what is left.
    pub fn finish(mut self) -> Result<StreamedSound, LoadError> {
        while !self.step()? {}
        let decoder = &self.converter.decoder;
        // A file that has been heard to its end has had all its flaws noted.
        let is_flawed = self.converter.is_done && !decoder.format.flaws.is_empty();
        if let Some(found) = self.found.filter(|_| !is_flawed) {
            return Ok(found);
        }
        Ok(indexed(decoder, SeekIndex::Marks(self.marks)))
    }

    fn try_timestamps(&mut self) {
        if !std::mem::replace(&mut self.has_tried_timestamps, true) {
            self.found = by_timestamps(&self.converter.decoder);
        }
    }
}

impl std::fmt::Debug for StreamLoader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "StreamLoader({})", self.converter.decoder.name())
    }
}

/// Indexes a file from its start and its end alone. `None` if there is any doubt about it.
fn by_timestamps(opened: &Decoder) -> Option<StreamedSound> {
    let ending = (opened.stated_length? - ENDING).0 * f64::from(opened.format.rate);
    let mut decoder = opened.opener().open().ok()?;
    let index = decoder.index_by_timestamps()?;
    let SeekIndex::Timestamps { origin } = index else {
        return None;
    };
    if !decoder.try_timestamps(ending as u64, origin) {
        return None;
    }
    decoder.skip_to_end().ok()?;
    let is_sound = decoder.format.flaws.is_empty();
    is_sound.then(|| indexed(&decoder, index))
}

/// `decoder` has come to the end of its file.
fn indexed(decoder: &Decoder, index: SeekIndex) -> StreamedSound {
    StreamedSound(Arc::new(Indexed {
        opener: decoder.opener(),
        index,
        format: decoder.format.clone(),
        length: decoder.decoded().to_frames().0 as usize,
    }))
}

/// Reads a [`StreamedSound`]. It is quickest when each range follows on from the last.
pub(super) struct Reader {
    sound: StreamedSound,
    converter: Converter,
    /// The frames up to the converter's position.
    buffer: Vec<Frame>,
}

impl Reader {
    pub fn new(sound: &StreamedSound) -> Result<Self, LoadError> {
        let mut decoder = sound.0.opener.open()?;
        decoder.make_repeatable();
        Ok(Self {
            sound: sound.clone(),
            converter: Converter::new(decoder),
            buffer: Vec::new(),
        })
    }

    /// Whether it can read from `frame` on without a seek.
    pub fn is_near(&self, frame: usize) -> bool {
        let position = self.converter.position;
        (position.saturating_sub(self.buffer.len())..=position + NEAR).contains(&frame)
    }

    /// The `frames` of the sound, which must lie within it. After an error it is of no more use.
    pub fn read(&mut self, frames: Range<usize>) -> Result<&[Frame], LoadError> {
        if !self.is_near(frames.start) {
            self.buffer.clear();
            self.converter.seek(frames.start, &self.sound.0.index)?;
        }
        loop {
            let wanted = self.converter.position.saturating_sub(frames.start);
            self.buffer
                .drain(..self.buffer.len().saturating_sub(wanted));
            if self.converter.position >= frames.end || self.converter.is_done {
                break;
            }
            self.converter.pull(&mut self.buffer)?;
        }
        if self.buffer.len() + TOO_SHORT < frames.len() {
            let name = self.converter.decoder.name();
            return Err(LoadError::new(format!("{name} can no longer be read.")));
        }
        if self.buffer.len() < frames.len() {
            self.buffer.resize(frames.len(), SILENCE);
            self.converter.position = frames.end;
        }
        Ok(&self.buffer[..frames.len()])
    }
}
