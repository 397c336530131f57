//! Running the rules' ticks, and carrying out their cues.

use super::{HostRequest, ImageKind, Session, time_after};
use crate::Outcome;
use crate::shell::Page;
use jam_clock::Seconds;
use jam_sim::{Cue, Request, SharedResult};

/// The furthest that the rules fall behind for a finger that may yet tap or swipe. With Okay ending
/// 135 ms after the beat, even a finger that rests for 200 ms is in time if it landed on the beat.
const MAX_GESTURE_WAIT: Seconds = Seconds(0.07);

impl Session {
    /// Moves game time on to stream time `now`, and runs the ticks that are due.
    pub(super) fn run_rules(&mut self, now: Seconds) -> Outcome {
        // A tick that holds a press is due as it begins, and so would run even in a pause.
        if self.is_seeking() || self.is_playback_paused() {
            return Ok(());
        }
        let last_tick = self.last_tick.min(self.turning_point());
        let time_now = self.transport.time_at(now);
        self.time = self.time.max(time_now.min(time_after(last_tick)));

        // A tap or a swipe counts from when the finger landed. The rules wait there a moment to
        // learn which it is, so that it does not miss its tick. A slower one enters a later tick,
        // and is still judged by its landing.
        let mut run_until = self.time;
        if let Some(landed_at) = self.gestures.undecided_since() {
            let landing = self.transport.time_at(landed_at);
            run_until = landing.max(self.time - MAX_GESTURE_WAIT).min(self.time);
        }
        self.tell_lead(self.time - time_after(self.game.ticks() + 1).min(self.time));
        if self.game.is_due(run_until) {
            self.tell_date();
        }
        while self.game.ticks() < last_tick && self.game.is_due(run_until) {
            self.tick()?;
        }
        Ok(())
    }

    /// Runs one tick of the rules, and carries out what they ask for.
    pub(super) fn tick(&mut self) -> Outcome {
        let cues = self.tick_game();
        let has_begun_run = cues.contains(&Cue::RunBegan);
        for cue in cues {
            self.tell_ui(&cue);
            match (self.catalogue.check(&cue), cue) {
                (Err(mistake), cue) => {
                    self.shell.report(mistake);
                    self.watcher.faulty_cue = Some(cue);
                }
                (Ok(()), Cue::Audio(cue)) => self.send_audio(cue),
                (Ok(()), cue) => self.follow_cue(cue)?,
            }
        }
        self.weed_heard();
        self.verify_tick()?;
        if has_begun_run {
            self.note_run_start()?;
        }
        self.update_ghost();
        self.game.observe(&self.shell);
        if let Some(fault) = self.game.context().take_data_fault() {
            self.shell.report(fault);
        }
        self.follow_text_focus();
        self.note_tick_for_playback(has_begun_run);
        Ok(())
    }

    pub(super) fn follow_cue(&mut self, cue: Cue) -> Outcome {
        let is_live = self.playback.is_none();
        match cue {
            Cue::Log(event) if self.writes_log() => (self.write_log)(&event)?,
            Cue::Best(name, value) if self.is_players_own() => {
                self.shell.saves.offer_best(&name, value);
            }
            Cue::Save(save) if is_live => self.store_save(save),
            Cue::SeatPlayers(count) if is_live => self.seat_players(count),
            Cue::DismissPlayer(player) if is_live => self.dismiss_player(player),
            Cue::Request(request) if self.is_played() => self.follow_request(request),
            Cue::Share(result) if self.is_played() => self.share(&result),
            Cue::Race(course, score) => self.race(course, score),
            Cue::RunBegan => self.begin_run(),
            // A seek ends by loading whatever the rules have by then.
            Cue::LoadSong(name) if !self.is_seeking() => self.load_song(name),
            Cue::UnloadSong(name) if !self.is_seeking() => self.unload_song(name),
            Cue::RunEnded => {
                self.play_best_sound();
                self.end_run();
            }
            _ => {}
        }
        Ok(())
    }

    /// Lets the UI follow the game's runs and scenes. Call it before the cue is carried out.
    fn tell_ui(&mut self, cue: &Cue) {
        let time = self.game.context().time();
        let beat_length = self.beat_length();
        // Every game is assumed to start in a run. If that ends in the first tick, it was none.
        let is_in_run = self.run.began.is_some();
        let is_played = self.is_played();
        let is_rehearsed = self.rehearsal.has_spoilt_run;
        let ui = &mut self.shell.ui;
        match cue {
            Cue::RunBegan => ui.begin_run(),
            Cue::RunEnded if is_in_run && self.game.ticks() > 1 => {
                ui.end_run(time, self.shell.now, beat_length);
            }
            Cue::SceneBegan => ui.begin_scene(time, is_in_run),
            Cue::Best(name, value) if !is_rehearsed => {
                ui.note_best(name, *value, self.shell.saves.best(name));
            }
            _ => return,
        }
        // With no player there are no hands to wait for.
        if !is_played {
            ui.gate.open();
        }
    }

    fn share(&mut self, result: &SharedResult) {
        let info = &self.shell.info;
        self.host_requests.push(HostRequest::Share {
            text: result.text(info.web_address.as_deref(), &info.name),
            news: "Your result has been copied. Paste it to a friend.".to_owned(),
        });
    }

    /// Opens a menu, or does another of the things that the rules can ask the engine for.
    fn follow_request(&mut self, request: Request) {
        match request {
            Request::Options => self.open_page(self.shell.now, Page::Options),
            Request::Calibrate => self.open_page(self.shell.now, Page::Calibration),
            Request::ChooseSong => self.host_requests.push(HostRequest::ChooseFile),
            Request::ChooseFolder if self.shell.info.own_library => {
                self.host_requests.push(HostRequest::ChooseFolder);
            }
            Request::ChooseFolder => {
                let mistake =
                    "the rules ask for a folder of songs. Add `.own_library()` to the setup.";
                self.shell.report(mistake.to_owned());
            }
            Request::SavePoster => self.image_requests.push(ImageKind::Poster),
            _ => {}
        }
    }
}
