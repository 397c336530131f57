//! The date, and a result to share.

use super::rig::Rig;
use crate::session::HostRequest;
use crate::{Game, Setup};
use jam_sim::{Control, Day, Pad, Tick};

/// Notes each date that it sees. A shares the latest.
#[derive(Default)]
struct Diary {
    days: Vec<Day>,
}

impl Game for Diary {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Diary").web_address("https://example.org/")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let today = tick.today();
        if self.days.last() != Some(&today) {
            self.days.push(today);
        }
        if tick.pressed(Pad::A) {
            tick.share("Today").flag("seed", today.seed());
        }
    }
}

#[test]
fn midnight_reaches_the_rules_and_their_link_but_a_replay_keeps_its_dates_and_copies_nothing() {
    let mut rig = Rig::with_files(Diary::default(), &[]);
    rig.wait(0.1);
    rig.session.calendar = || Day::of_unix_time(86_400);
    rig.wait(0.1);
    rig.tap(&[Control::Space]);

    assert_eq!(rig.game_as::<Diary>().days.len(), 2);
    let requests = rig.session.take_host_requests();
    let [HostRequest::Share { text, .. }] = &requests[..] else {
        panic!("{requests:?}");
    };
    assert_eq!(text, "Today\nhttps://example.org/?seed=19700102");

    let days = rig.game_as::<Diary>().days.clone();
    let mut replay = rig.replay_with(Diary::default());
    assert_eq!(replay.game_as::<Diary>().days, days);
    assert!(replay.session.take_host_requests().is_empty());
}
