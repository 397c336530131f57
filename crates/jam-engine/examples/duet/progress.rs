//! The save: each level's table of records. A level that has a record has been won.

use jam_engine::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How many records a level's table has.
pub const TABLE_LENGTH: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub seconds: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// By the level's path. The fastest comes first.
    tables: BTreeMap<String, Vec<Record>>,
    /// It is offered again for the next record.
    pub last_name: String,
}

impl SaveData for Progress {}

impl Progress {
    pub fn table(&self, level: &str) -> &[Record] {
        self.tables.get(level).map_or(&[], Vec::as_slice)
    }

    pub fn has_won(&self, level: &str) -> bool {
        !self.table(level).is_empty()
    }

    /// Puts `record` in the level's table. Returns its place from 0, if it is fast enough for one.
    pub fn add(&mut self, level: &str, record: Record) -> Option<usize> {
        let table = self.tables.entry(level.to_owned()).or_default();
        let place = table.partition_point(|other| other.seconds <= record.seconds);
        table.insert(place, record);
        table.truncate(TABLE_LENGTH);
        (place < TABLE_LENGTH).then_some(place)
    }

    pub fn rename(&mut self, level: &str, place: usize, name: &str) {
        self.last_name = name.to_owned();
        if let Some(record) = self
            .tables
            .get_mut(level)
            .and_then(|table| table.get_mut(place))
        {
            record.name = name.to_owned();
        }
    }
}
