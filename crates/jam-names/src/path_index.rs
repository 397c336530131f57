//! Finding a file by as little of its path as tells it from the others.

use crate::UnknownName;
use crate::spelling::composed;
use std::collections::HashMap;

/// Things that come from files, by name.
///
/// A name is a file's path, with or without its ending. Folders at its start can be left out for
/// as long as only one file fits. So `art/player/idle.png` is also `"player/idle"`, and `"idle"`.
#[derive(Clone, Debug)]
pub struct PathIndex<T> {
    /// What errors call one of the things.
    kind: &'static str,
    /// Of two files that differ only in their ending, a name with no ending means the one whose
    /// ending comes first here.
    preferred_endings: &'static [&'static str],
    entries: Vec<Entry<T>>,
    /// For each name, the indices of the entries that it fits best. More than one is ambiguous.
    by_name: HashMap<String, Vec<usize>>,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    /// The path without its ending.
    stem: String,
    /// Without the dot. Empty if there is none.
    ending: String,
    value: T,
}

impl<T> Entry<T> {
    fn path(&self) -> String {
        match self.ending.as_str() {
            "" => self.stem.clone(),
            ending => format!("{}.{ending}", self.stem),
        }
    }

    /// Whether `name` leaves out none of the folders.
    fn is_named_whole(&self, name: &str) -> bool {
        name == self.stem || name == self.path()
    }
}

/// `path`, and what is left of it as its folders are taken away: `a/b/c`, `b/c` and `c`.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    let after_slashes = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
    std::iter::once(path).chain(after_slashes)
}

/// The path before a file's last dot, and the ending after it.
fn split_ending(path: &str) -> (&str, &str) {
    match path.rsplit_once('.') {
        Some((stem, ending)) if !ending.contains('/') => (stem, ending),
        _ => (path, ""),
    }
}

impl<T> PathIndex<T> {
    /// An empty index of a `kind` of thing, such as `"sprite"`.
    ///
    /// People keep a source beside its export, as with `hero.svg` and `hero.png`. `"hero"` then
    /// means the one whose ending comes first in `preferred_endings`, which are in lower case.
    pub fn new(kind: &'static str, preferred_endings: &'static [&'static str]) -> Self {
        Self {
            kind,
            preferred_endings,
            entries: Vec::new(),
            by_name: HashMap::new(),
        }
    }

    /// Adds the file at `path`. If it is there already, returns the value that it replaces.
    pub fn insert_file(&mut self, path: &str, value: T) -> Option<T> {
        let path = path.replace('\\', "/");
        let (stem, ending) = split_ending(&path);
        self.insert(stem, ending, value)
    }

    /// The same for something whose name has no ending, such as a part of a file.
    pub fn insert_name(&mut self, name: &str, value: T) -> Option<T> {
        self.insert(&name.replace('\\', "/"), "", value)
    }

    fn insert(&mut self, stem: &str, ending: &str, value: T) -> Option<T> {
        let entry = Entry {
            stem: composed(stem),
            ending: ending.to_owned(),
            value,
        };
        let path = entry.path();
        let mut namesakes = self.by_name.get(&path).into_iter().flatten().copied();
        let is_same_file =
            |other: &Entry<T>| other.stem == entry.stem && other.ending == entry.ending;
        if let Some(same) = namesakes.find(|&other| is_same_file(&self.entries[other])) {
            return Some(std::mem::replace(&mut self.entries[same], entry).value);
        }

        let stem = entry.stem.clone();
        let index = self.entries.len();
        self.entries.push(entry);
        for name in tails(&stem) {
            self.offer(name, index);
        }
        if path != stem {
            for name in tails(&path) {
                self.offer(name, index);
            }
        }
        None
    }

    /// Makes `name` mean the entry at `index`, unless another fits it better.
    fn offer(&mut self, name: &str, index: usize) {
        let mut holders = self.by_name.remove(name).unwrap_or_default();
        let is_beaten = holders.iter().any(|&other| self.beats(other, index, name));
        if !is_beaten {
            holders.retain(|&other| !self.beats(index, other, name));
            holders.push(index);
        }
        self.by_name.insert(name.to_owned(), holders);
    }

    /// Whether `name`, which fits two entries, means `one` rather than `other`.
    fn beats(&self, one: usize, other: usize, name: &str) -> bool {
        let one = &self.entries[one];
        let other = &self.entries[other];
        if one.stem == other.stem {
            return (self.rank(one), &one.ending) < (self.rank(other), &other.ending);
        }
        // Otherwise `idle.png` could never be asked for beside `player/idle.png`.
        one.is_named_whole(name) && !other.is_named_whole(name)
    }

    /// Lower is preferred. Something with no ending has no other name, so it comes first.
    fn rank(&self, entry: &Entry<T>) -> usize {
        if entry.ending.is_empty() {
            return 0;
        }
        let mut endings = self.preferred_endings.iter();
        let place = endings.position(|ending| entry.ending.eq_ignore_ascii_case(ending));
        1 + place.unwrap_or(self.preferred_endings.len())
    }

    /// The entries that `name` fits best.
    fn holders(&self, name: &str) -> &[usize] {
        let mut holders = self.by_name.get(name);
        // A name that was copied from a Mac's Finder has its accents apart.
        if holders.is_none() && !name.is_ascii() {
            holders = self.by_name.get(&composed(name));
        }
        holders.map_or(&[], Vec::as_slice)
    }

    /// What `name` means. `None` if it fits nothing, or more than one thing.
    pub fn get(&self, name: &str) -> Option<&T> {
        match self.holders(name) {
            &[index] => Some(&self.entries[index].value),
            _ => None,
        }
    }

    /// The same, with the reason if there is nothing.
    pub fn find(&self, name: &str) -> Result<&T, UnknownName> {
        self.get(name).ok_or_else(|| self.error(name))
    }

    /// The same, for changing it.
    pub fn find_mut(&mut self, name: &str) -> Result<&mut T, UnknownName> {
        match *self.holders(name) {
            [index] => Ok(&mut self.entries[index].value),
            _ => Err(self.error(name)),
        }
    }

    /// Why [`get`](Self::get) finds nothing for `name`.
    pub fn error(&self, name: &str) -> UnknownName {
        let holders = self.holders(name);
        if holders.len() > 1 {
            let mut names: Vec<String> = holders.iter().map(|&at| self.shortest_name(at)).collect();
            names.sort();
            return UnknownName::ambiguous(self.kind, name, names);
        }
        UnknownName::new(self.kind, name, self.by_name.keys().map(String::as_str))
    }

    /// The shortest name that means the entry at `index` alone.
    fn shortest_name(&self, index: usize) -> String {
        let entry = &self.entries[index];
        let path = entry.path();
        let names = tails(&entry.stem).chain(tails(&path));
        let own_names = names.filter(|name| self.holders(name) == [index]);
        let shortest = own_names.min_by_key(|name| name.len());
        shortest.unwrap_or(&path).to_owned()
    }

    /// The same names for other values. `convert` gets each old one with its shortest name.
    pub fn map<U>(self, mut convert: impl FnMut(String, T) -> U) -> PathIndex<U> {
        let indices = 0..self.entries.len();
        let names: Vec<String> = indices.map(|index| self.shortest_name(index)).collect();
        let mut entries = Vec::new();
        for (name, entry) in names.into_iter().zip(self.entries) {
            entries.push(Entry {
                stem: entry.stem,
                ending: entry.ending,
                value: convert(name, entry.value),
            });
        }
        PathIndex {
            kind: self.kind,
            preferred_endings: self.preferred_endings,
            entries,
            by_name: self.by_name,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PathIndex;

    /// Each file's value is its path. The order in which they are added must not matter.
    fn indexes_of(paths: &[&'static str]) -> [PathIndex<&'static str>; 2] {
        let mut forwards = PathIndex::new("sprite", &["png", "svg"]);
        let mut backwards = forwards.clone();
        for path in paths {
            forwards.insert_file(path, *path);
        }
        for path in paths.iter().rev() {
            backwards.insert_file(path, *path);
        }
        [forwards, backwards]
    }

    #[test]
    fn a_file_is_found_by_any_end_of_its_path() {
        for index in indexes_of(&["art/player/idle.png", "art/rock.png"]) {
            for name in ["idle", "idle.png", "player/idle", "art/player/idle.png"] {
                assert_eq!(index.get(name), Some(&"art/player/idle.png"), "{name}");
            }
            assert_eq!(index.get("ayer/idle"), None);
            assert_eq!(index.get("art/idle"), None);
        }
    }

    #[test]
    fn a_name_that_fits_two_files_lists_both() {
        for index in indexes_of(&["art/player/idle.png", "art/enemy/idle.png"]) {
            assert_eq!(index.get("enemy/idle"), Some(&"art/enemy/idle.png"));
            assert_eq!(
                index.find("idle").unwrap_err().to_string(),
                r#"more than one sprite is named "idle". Ask for "enemy/idle" or "player/idle"."#
            );
        }
    }

    #[test]
    fn an_export_is_preferred_to_its_source_unless_the_ending_is_given() {
        for index in indexes_of(&["art/hero.svg", "art/hero.PNG"]) {
            assert_eq!(index.get("hero"), Some(&"art/hero.PNG"));
            assert_eq!(index.get("hero.svg"), Some(&"art/hero.svg"));
        }
    }

    #[test]
    fn a_whole_path_beats_the_end_of_a_longer_one() {
        for index in indexes_of(&["player/idle.png", "idle.svg", "enemy/idle.png"]) {
            assert_eq!(index.get("idle"), Some(&"idle.svg"));
        }
    }

    #[test]
    fn accents_match_however_they_are_stored() {
        let composed = "caf\u{e9}";
        let apart = "cafe\u{301}";
        for index in indexes_of(&["cafe\u{301}.png"]) {
            assert!(index.get(composed).is_some());
            assert!(index.get(apart).is_some());
        }
    }

    #[test]
    fn adding_a_file_again_replaces_it() {
        let mut index = PathIndex::new("sprite", &[]);
        assert_eq!(index.insert_file("art/hero.png", 1), None);
        assert_eq!(index.insert_file("art\\hero.png", 2), Some(1));
        assert_eq!(index.get("hero"), Some(&2));
    }

    #[test]
    fn each_thing_is_listed_by_the_shortest_name_that_finds_it() {
        let [index, _] = indexes_of(&["a/hit.svg", "a/hit.png", "a/idle.png", "b/idle.png"]);
        let mut names = Vec::new();
        index.map(|name, _| names.push(name));
        assert_eq!(names, ["hit.svg", "hit", "a/idle", "b/idle"]);
    }
}
