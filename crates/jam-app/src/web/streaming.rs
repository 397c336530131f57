//! Decoding streamed songs on the page's thread, for the mixer in the worklet.
//!
//! The worklet says which pages it lacks, some seconds ahead. Messages take time both ways, so each
//! of its reports tells how many of ours it had taken by then.

use super::audio::post_message;
use super::page;
use super::worklet::{Message, StreamReport};
use jam_clock::Instant;
use jam_mixer::{Page, PageDecoder, PageKey, Song, SongLayout};
use std::collections::VecDeque;
use std::time::Duration;

/// A step starts no further page after this long, so that frames keep coming.
const TIME_PER_STEP: Duration = Duration::from_millis(4);

#[derive(Default)]
pub(super) struct Streaming {
    /// Those that the worklet may still play, each with the number of the message that sent it.
    songs: Vec<(u64, Song)>,
    /// The pages that the latest report did not know of, each with the number of its message.
    sent_pages: Vec<(u64, PageKey)>,
    /// How many songs and pages have been sent.
    messages_sent: u64,
    wishes: VecDeque<PageKey>,
    decoder: PageDecoder,
    pub dropouts: u64,
}

impl Streaming {
    /// Sends the worklet a song whose [number](Song::stream_number) is `number`.
    pub fn add_song(&mut self, name: &str, number: u64, song: Song) {
        let opening = song.opening_pages();
        let opening = opening.map(|(key, page)| (key, post_layers(page)));
        post_message(&Message::AddStreamedSong {
            name: name.to_owned(),
            layout: Box::new(SongLayout::of(&song)),
            number,
            opening: opening.collect(),
        });
        self.messages_sent += 1;
        self.songs.push((self.messages_sent, song));
    }

    /// Decodes and sends the most urgent pages.
    pub fn step(&mut self) {
        if let Some(Ok(report)) =
            page::take_stream_report().map(|json| serde_json::from_slice(&json))
        {
            self.follow(report);
        }
        let began = Instant::now();
        while began.elapsed() < TIME_PER_STEP
            && let Some(key) = self.wishes.pop_front()
        {
            let mut songs = self.songs.iter();
            if let Some(page) = songs.find_map(|(_, song)| self.decoder.decode_of(song, key)) {
                post_message(&Message::AddPage(key, post_layers(&page)));
                self.messages_sent += 1;
                self.sent_pages.push((self.messages_sent, key));
            }
        }
    }

    fn follow(&mut self, report: StreamReport) {
        self.dropouts = report.dropouts;
        self.sent_pages
            .retain(|(message, _)| *message > report.messages_taken);
        self.songs.retain(|(message, song)| {
            let number = song.stream_number().unwrap_or_default();
            *message > report.messages_taken || report.songs.contains(&number)
        });
        self.decoder.retain(|song| report.playing.contains(&song));

        self.wishes = report.wishes.into();
        self.wishes
            .retain(|wish| !self.sent_pages.iter().any(|(_, key)| key == wish));
    }
}

/// Sends a page's samples, and returns the rest of it, for the message that follows them.
fn post_layers(page: &Page) -> Page {
    for layer in &page.layers {
        page::post_samples(layer.as_flattened());
    }
    page.without_samples()
}
