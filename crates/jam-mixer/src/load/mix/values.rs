//! Reading parameters, and the values that follow them.

use crate::load::{LoadError, TomlFile};
use crate::mix::{Curve, Knob, PAUSED, Parameter, Value};
use jam_clock::Seconds;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use toml::Spanned;

const MAX_PARAMETERS: usize = 64;
const MAX_POINTS: usize = 64;
/// What a parameter can be. Past this, an `f32` could overflow on the way along a curve.
const INPUTS: RangeInclusive<f64> = -1e9..=1e9;
const GLIDES_MS: RangeInclusive<f64> = 0.0..=600_000.0;

/// The `[parameter.NAME]` tables.
pub(in crate::load) type ParameterTables = BTreeMap<Spanned<String>, ParameterTable>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, such as [parameter.depth]")]
pub(in crate::load) struct ParameterTable {
    default: Option<Spanned<f64>>,
    glide_ms: Option<Spanned<f64>>,
    pub sections: Option<Spanned<toml::Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CurveTable {
    by: String,
    curve: Vec<Vec<f64>>,
}

/// Reads the values of one file, and notes what each of its parameters drives.
pub(in crate::load) struct ValueReader<'a> {
    pub file: &'a TomlFile<'a>,
    pub parameters: Vec<Parameter>,
}

impl<'a> ValueReader<'a> {
    pub fn new(file: &'a TomlFile<'a>, tables: &ParameterTables) -> Result<Self, LoadError> {
        file.distinct_names("parameter", tables.keys(), MAX_PARAMETERS)?;
        let mut parameters = Vec::new();
        for (name, table) in tables {
            if name.get_ref() == PAUSED {
                let message = "the engine sets the parameter \"paused\" itself, for mix.toml. \
                               Remove or rename this one.";
                return Err(file.error_at(name, message));
            }
            let default = file.number("default", &table.default, INPUTS)?;
            let glide_ms = file.number("glide_ms", &table.glide_ms, GLIDES_MS)?;
            parameters.push(Parameter {
                default: default.unwrap_or(0.0) as f32,
                glide: glide_ms.map_or(Parameter::DEFAULT_GLIDE, Seconds::from_millis),
                ..Parameter::new(name.get_ref())
            });
        }
        Ok(Self { file, parameters })
    }

    /// Reads the value of `knob`, which is a number or `{ by = …, curve = … }`.
    pub fn read(&mut self, knob: &Knob, value: &Spanned<toml::Value>) -> Result<Value, LoadError> {
        let key = knob.key;
        if let Ok(number) = value.get_ref().clone().try_into::<f64>() {
            return Ok(Value::Constant(self.output(knob, value, number)?));
        }
        let Ok(table) = value.get_ref().clone().try_into::<CurveTable>() else {
            let message = format!(
                "{key} must be a number, or follow a parameter like this: \
                 {key} = {{ by = \"depth\", curve = [[0, {}], [1, {}]] }}",
                knob.range.start(),
                knob.range.end()
            );
            return Err(self.file.error_at(value, message));
        };

        let parameter = self.find_parameter(key, value, &table.by)?;
        let mut points = Vec::new();
        for point in &table.curve {
            let &[input, output] = &point[..] else {
                let message = format!("{key}: write each point as [{}, {key}]", table.by);
                return Err(self.file.error_at(value, message));
            };
            points.push([input as f32, self.output(knob, value, output)?]);
        }
        let inputs: Vec<f32> = points.iter().map(|&[input, _]| input).collect();
        self.add_inputs(key, value, parameter, &inputs)?;
        let curve = Curve::new(parameter, &points, knob.is_frequency());
        Ok(Value::Follows(curve))
    }

    /// Checks the values of a parameter at which `key` changes, and notes them.
    pub fn add_inputs<T>(
        &mut self,
        key: &str,
        place: &Spanned<T>,
        parameter: usize,
        inputs: &[f32],
    ) -> Result<(), LoadError> {
        let name = &self.parameters[parameter].name;
        let fault = if !(2..=MAX_POINTS).contains(&inputs.len()) {
            format!("give 2 to {MAX_POINTS} points")
        } else if !inputs.iter().all(|&input| INPUTS.contains(&input.into())) {
            format!("keep {name} within {:e} either way", INPUTS.end())
        } else if !inputs.is_sorted_by(|a, b| a < b) {
            format!("{name} must rise from each point to the next")
        } else {
            self.parameters[parameter].add_points(inputs.iter().copied());
            return Ok(());
        };
        Err(self.file.error_at(place, format!("{key}: {fault}")))
    }

    fn find_parameter<T>(
        &self,
        key: &str,
        place: &Spanned<T>,
        name: &str,
    ) -> Result<usize, LoadError> {
        let known: Vec<String> = self.parameters.iter().map(|p| p.name.clone()).collect();
        let found = self.file.find(key, place, "parameter", name, &known);
        found.map_err(|error| {
            LoadError::new(format!(
                "{error} A file declares each of its own, like this: [parameter.{name}]"
            ))
        })
    }

    fn output<T>(&self, knob: &Knob, place: &Spanned<T>, number: f64) -> Result<f32, LoadError> {
        if knob.range.contains(&(number as f32)) {
            return Ok(number as f32);
        }
        let (low, high) = knob.range.clone().into_inner();
        let message = format!(
            "{} = {number} is out of range: use {low} to {high}",
            knob.key
        );
        Err(self.file.error_at(place, message))
    }
}
