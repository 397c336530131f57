//! Merging the settings or the saves of two copies of a game that run at once, such as two tabs.
//!
//! It is a three-way merge, as in version control. It goes key by key through the stored form, so
//! a new setting needs no code here. A list counts as one value.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// `theirs`, with each change that leads from `base` to `ours`. Where both have changed the same
/// value, ours wins.
pub(super) fn merge<T: Serialize + DeserializeOwned + Clone>(base: &T, ours: &T, theirs: &T) -> T {
    let mut merged = json!(theirs);
    apply_changes(&json!(base), &json!(ours), &mut merged);
    // Every value comes from a valid `T`, so this does not fail.
    serde_json::from_value(merged).unwrap_or_else(|_| ours.clone())
}

fn apply_changes(base: &Value, ours: &Value, target: &mut Value) {
    if ours == base {
        return;
    }
    let (Value::Object(base), Value::Object(ours), Value::Object(table)) =
        (base, ours, &mut *target)
    else {
        *target = ours.clone();
        return;
    };
    for key in base.keys() {
        if !ours.contains_key(key) {
            table.remove(key);
        }
    }
    for (key, value) in ours {
        let before = base.get(key);
        if before != Some(value) {
            let entry = table.entry(key).or_insert(Value::Null);
            apply_changes(before.unwrap_or(&Value::Null), value, entry);
        }
    }
}
