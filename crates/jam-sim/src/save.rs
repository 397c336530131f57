//! What a game keeps from one launch to the next, in a type of its own.

use crate::{Action, Context, Cue, Tick};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::any::{Any, type_name};
use std::sync::Arc;

/// The most JSON that a save may be. All the games of a site share a browser's 5 MB or so.
const MAX_SAVE_BYTES: usize = 256 * 1024;

/// A struct that lasts from one launch to the next: unlocked levels, a table of names.
///
/// Derive `Serialize`, `Deserialize`, `Default` and `Clone` for it. A new player has the default.
/// You can add and remove fields freely, and a field that a player's save lacks takes its default.
/// For any other change, raise the [version](Self::VERSION).
#[doc(alias("progress", "persistence", "storage"))]
pub trait SaveData: Serialize + DeserializeOwned + Default + Clone + Send + Sync + 'static {
    /// Raise it when a field changes its name, its type or its meaning.
    const VERSION: u32 = 1;

    /// Brings a save of an earlier version up to date. By default it is read as it is.
    fn migrate(old: &StoredSave) -> Result<Self, String> {
        old.read()
    }
}

/// A save as it is stored, with its version. Recordings hold it too, so no field may be renamed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredSave {
    version: u32,
    data: Value,
}

impl StoredSave {
    /// `save` in its stored form. Fails if it could not be read back, or is over 256 KB.
    pub fn of<T: SaveData>(save: &T) -> Result<Self, String> {
        let cannot_store = |cause: &str| format!("{} cannot be saved: {cause}", type_name::<T>());
        let data = serde_json::to_value(save).map_err(|error| cannot_store(&error.to_string()))?;
        if let Err(error) = T::deserialize(&data) {
            let cause =
                format!("it could not be read back ({error}). Is a number NaN or infinite?");
            return Err(cannot_store(&cause));
        }
        if data.to_string().len() > MAX_SAVE_BYTES {
            return Err(cannot_store("it is over 256 KB."));
        }
        Ok(Self {
            version: T::VERSION,
            data,
        })
    }

    /// The [version](SaveData::VERSION) that wrote it.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads it into a `T`, such as the struct that its version had. Fields that it lacks take
    /// their values from `T`'s default.
    pub fn read<T: Serialize + DeserializeOwned + Default>(&self) -> Result<T, String> {
        if let Ok(save) = T::deserialize(&self.data) {
            return Ok(save);
        }
        let defaults = serde_json::to_value(T::default()).map_err(|error| error.to_string())?;
        let mut data = self.data.clone();
        fill_missing(&mut data, defaults);
        T::deserialize(data).map_err(|error| error.to_string())
    }
}

/// Gives each table in `data` the keys that only the same table of `defaults` has.
fn fill_missing(data: &mut Value, defaults: Value) {
    let (Value::Object(table), Value::Object(defaults)) = (data, defaults) else {
        return;
    };
    for (key, default) in defaults {
        match table.get_mut(&key) {
            Some(value) => fill_missing(value, default),
            None => {
                table.insert(key, default);
            }
        }
    }
}

/// A save in both its forms.
#[derive(Clone, Debug)]
pub(crate) struct LoadedSave {
    value: Arc<dyn Any + Send + Sync>,
    pub stored: StoredSave,
}

/// The type that a game's save is read into.
#[derive(Clone, Copy, Debug)]
pub struct SaveType {
    version: u32,
    /// [`load_as`] for that type.
    loader: fn(Option<&StoredSave>) -> Result<LoadedSave, String>,
}

impl SaveType {
    /// That of `T`.
    pub fn of<T: SaveData>() -> Self {
        Self {
            version: T::VERSION,
            loader: load_as::<T>,
        }
    }

    /// Its [version](SaveData::VERSION).
    pub fn version(&self) -> u32 {
        self.version
    }

    /// `save` as the game would write it today, or with `None` a new player's. Fails if it does not
    /// fit the type.
    pub fn open(&self, save: Option<&StoredSave>) -> Result<StoredSave, String> {
        Ok(self.load(save)?.stored)
    }

    pub(crate) fn load(&self, save: Option<&StoredSave>) -> Result<LoadedSave, String> {
        (self.loader)(save)
    }
}

fn load_as<T: SaveData>(stored: Option<&StoredSave>) -> Result<LoadedSave, String> {
    let save = match stored {
        None => T::default(),
        Some(old) if old.version < T::VERSION => T::migrate(old)?,
        Some(stored) if stored.version == T::VERSION => stored.read()?,
        Some(_) => return Err("it is from a later version of the game".to_owned()),
    };
    Ok(LoadedSave {
        stored: StoredSave::of(&save)?,
        value: Arc::new(save),
    })
}

impl Context {
    /// The game's save.
    ///
    /// # Panics
    /// If the game has declared no save of this type.
    pub fn save<T: SaveData>(&self) -> Arc<T> {
        let value = self.save.as_ref().map(|save| save.value.clone());
        match value.and_then(|value| value.downcast().ok()) {
            Some(save) => save,
            None => panic!("add `.save::<{}>()` to the game's setup", type_name::<T>()),
        }
    }
}

/// The save.
impl<A: Action> Tick<'_, A> {
    /// The game's save. See [`Context::save`].
    pub fn save<T: SaveData>(&self) -> Arc<T> {
        self.context.save()
    }

    /// Changes the save: `tick.change_save(|save: &mut Progress| save.unlocked += 1)`.
    ///
    /// It is written within a second. A replay or a bot changes only a copy of its own.
    #[doc(alias("write_save", "store"))]
    pub fn change_save<T: SaveData>(&mut self, change: impl FnOnce(&mut T)) {
        let mut save = T::clone(&self.save());
        change(&mut save);
        let stored = match StoredSave::of(&save) {
            Ok(stored) => stored,
            Err(mistake) => return self.context.cues.push(Cue::Mistake(mistake)),
        };
        let before = self.context.save.as_ref().map(|before| &before.stored);
        if before != Some(&stored) {
            self.context.cues.push(Cue::Save(stored.clone()));
        }
        let value = Arc::new(save);
        self.context.save = Some(LoadedSave { value, stored });
    }
}
