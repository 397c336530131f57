//! The date, for a world that all players share for a day.

use serde::{Deserialize, Serialize};
use std::fmt;

const SECONDS_PER_DAY: u64 = 86_400;
/// The calendar repeats after an *era* of 400 years.
const DAYS_PER_ERA: u64 = 146_097;
/// From 1 March of the year 0, on which an era began, to 1 January 1970.
const DAYS_BEFORE_1970: u64 = 719_468;

/// A date in UTC, which is the same all over the world. See [`Tick::today`](crate::Tick::today).
///
/// It displays as `2026-12-31`. The default is 1 January 1970.
#[doc(alias("date", "calendar"))]
// Saves and recordings hold it as its number of days since then.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Day(u32);

impl Day {
    /// The day that holds a Unix time, in seconds.
    pub fn of_unix_time(seconds: u64) -> Self {
        Self((seconds / SECONDS_PER_DAY).try_into().unwrap_or(u32::MAX))
    }

    /// The day after it.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// Its digits as one number, such as 20261231: a seed for the day's world that a player can
    /// read and type.
    pub fn seed(self) -> u64 {
        let [year, month, day] = self.date();
        10_000 * year + 100 * month + day
    }

    /// Its year, month and day of the month. Years are first counted from March, so that a leap
    /// day is the last of its year.
    fn date(self) -> [u64; 3] {
        let days = u64::from(self.0) + DAYS_BEFORE_1970;
        let day_of_era = days % DAYS_PER_ERA;
        // There is one in each 4 years, but not in each 100, but again in 400.
        let leap_days = day_of_era / 1460 - day_of_era / 36_524 + day_of_era / (DAYS_PER_ERA - 1);
        let year_of_era = (day_of_era - leap_days) / 365;
        let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);

        // From March on, each five months have 153 days.
        let months_since_march = (5 * day_of_year + 2) / 153;
        let day = day_of_year - (153 * months_since_march + 2) / 5 + 1;
        let months_since_january = months_since_march + 2;
        let year = days / DAYS_PER_ERA * 400 + year_of_era + months_since_january / 12;
        [year, months_since_january % 12 + 1, day]
    }
}

impl fmt::Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [year, month, day] = self.date();
        write!(formatter, "{year}-{month:02}-{day:02}")
    }
}

/// A player's best score in the day's world, and their *streak*: on how many days in a row they
/// have played it. Keep one in the game's [save](crate::SaveData).
#[doc(alias("daily_challenge", "streak"))]
// Saves hold it, so no field may be renamed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Daily {
    /// The latest day that has been played.
    day: Day,
    best: f64,
    /// The days in a row up to that one. It is 0 if none has been played.
    streak: u32,
}

impl Daily {
    /// Counts a run in the world of `day`. Give the day on which the run began, since it may end
    /// after midnight.
    pub fn record(&mut self, day: Day, score: impl Into<f64>) {
        let score = score.into();
        if let Some(best) = self.best(day) {
            self.best = best.max(score);
            return;
        }
        // Another copy of the game may have been played since midnight.
        if self.streak > 0 && day.next() == self.day {
            return;
        }
        *self = Self {
            day,
            best: score,
            streak: self.streak(day).saturating_add(1),
        };
    }

    /// The best score of `today`, if that has been played.
    pub fn best(&self, today: Day) -> Option<f64> {
        (self.streak > 0 && self.day == today).then_some(self.best)
    }

    /// The streak as it stands `today`. It lasts until a whole day has passed with no run.
    pub fn streak(&self, today: Day) -> u32 {
        let is_unbroken = self.day == today || self.day.next() == today;
        if is_unbroken { self.streak } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_day_of_four_centuries_follows_the_one_before_in_the_calendar() {
        let mut day = Day::default();
        for year in 1970..2401 {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let february = 28 + u64::from(is_leap);
            let lengths = [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
            for (month, length) in (1..).zip(lengths) {
                for day_of_month in 1..=length {
                    assert_eq!(day.date(), [year, month, day_of_month]);
                    day = day.next();
                }
            }
        }
    }

    #[test]
    fn a_day_ends_at_midnight_in_utc() {
        let midnight = 1_798_761_600;

        assert_eq!(Day::of_unix_time(midnight - 1).seed(), 20_261_231);
        assert_eq!(Day::of_unix_time(midnight).to_string(), "2027-01-01");
    }

    #[test]
    fn a_streak_counts_each_day_once_and_ends_when_one_is_left_out() {
        let mut daily = Daily::default();
        assert_eq!(daily.best(Day(0)), None);

        for (day, score) in [(7, 10), (7, 30), (8, 20), (8, 5)] {
            daily.record(Day(day), score);
        }
        daily.record(Day(7), 99);
        assert_eq!(daily.best(Day(8)), Some(20.0));
        assert_eq!(daily.best(Day(9)), None);
        assert_eq!([8, 9, 10].map(|day| daily.streak(Day(day))), [2, 2, 0]);

        daily.record(Day(10), 1);
        assert_eq!(daily.streak(Day(10)), 1);
    }
}
