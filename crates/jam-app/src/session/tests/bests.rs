//! What the player hears of a best.

use super::rig::Rig;
use jam_sim::Cue;

/// Plays a run that scores `rows`. Returns how often the probe's sound for a best is heard then.
fn count_fanfares(rig: &mut Rig, rows: f64) -> usize {
    const LEVEL: f32 = 0.125;
    let from = rig.now();
    for cue in [Cue::RunBegan, Cue::Best("rows".into(), rows), Cue::RunEnded] {
        rig.session.follow_cue(cue).unwrap();
    }
    // Two beats, so that the sound never falls on one of the song's clicks.
    rig.wait(1.0);
    let clicks = rig.clicks_since(from);
    clicks.iter().filter(|click| click.level == LEVEL).count()
}

#[test]
fn only_a_run_that_sets_a_best_ends_in_the_games_sound_for_that() {
    let mut rig = Rig::new();
    rig.wait(0.1);

    let fanfares = [0.0, 5.0, 5.0, 3.0, 6.0].map(|rows| count_fanfares(&mut rig, rows));

    assert_eq!(fanfares, [0, 1, 0, 0, 1]);
}
