//! The events that `--log` writes.

use jam_clock::Seconds;
use serde_json::Value;

/// One line of the log. It displays as JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct LogEvent {
    time: Seconds,
    name: &'static str,
    fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
struct Field {
    key: &'static str,
    value: Value,
}

impl LogEvent {
    /// An event with no field.
    pub fn new(time: Seconds, name: &'static str) -> Self {
        Self {
            time,
            name,
            fields: Vec::new(),
        }
    }

    /// Adds a field. A value that JSON cannot hold becomes null.
    #[must_use]
    pub fn field(mut self, key: &'static str, value: impl serde::Serialize) -> Self {
        let value = serde_json::to_value(value).unwrap_or_default();
        self.fields.push(Field { key, value });
        self
    }

    /// The game time at which it happened.
    pub fn time(&self) -> Seconds {
        self.time
    }

    /// What happened.
    pub fn name(&self) -> &str {
        self.name
    }

    /// One of its fields, if it has it and it is a `T`.
    pub fn get<T: serde::de::DeserializeOwned>(&self, key: &str) -> Option<T> {
        let field = self.fields.iter().find(|field| field.key == key)?;
        T::deserialize(&field.value).ok()
    }
}

impl std::fmt::Display for LogEvent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        // Written by hand, since a JSON map would sort the keys. Microseconds are fine enough.
        let time = Value::from((self.time.0 * 1e6).round() / 1e6);
        let name = Value::from(self.name);
        write!(formatter, r#"{{"t":{time},"event":{name}"#)?;
        for field in &self.fields {
            write!(formatter, ",{}:{}", Value::from(field.key), field.value)?;
        }
        formatter.write_str("}")
    }
}
