//! JSON Schema, from which editors take completion and help. It gives shapes; ranges and rules are the readers'.

pub(crate) mod forms;

use serde_json::{Value, json};

use super::units::{ANGLE, Dimension, NONE};

#[derive(Clone)]
pub(crate) struct Schema(pub Value);

/// With no keys as yet.
pub(crate) fn object() -> Schema {
    Schema(json!({ "type": "object", "properties": {}, "additionalProperties": false }))
}

impl Schema {
    pub fn key(mut self, name: &str, mut value: Self, help: &str) -> Self {
        value.0["description"] = help.into();
        self.0["properties"][name] = value.0;
        self
    }

    pub fn required(mut self, name: &str, value: Self, help: &str) -> Self {
        self.append("required", name.into());
        self.key(name, value, help)
    }

    fn append(&mut self, keyword: &str, item: Value) {
        match &mut self.0[keyword] {
            Value::Array(items) => items.push(item),
            none => *none = json!([item]),
        }
    }

    /// And with the keys of another object.
    pub fn with(mut self, other: Self) -> Self {
        for name in other.names() {
            self.0["properties"][name] = other.0["properties"][name].clone();
        }
        other.0["required"].as_array().into_iter().flatten().for_each(|name| self.append("required", name.clone()));
        self
    }

    /// Of an object's keys.
    pub fn names(&self) -> Vec<&str> {
        self.0["properties"].as_object().into_iter().flat_map(|keys| keys.keys()).map(String::as_str).collect()
    }

    /// The object has just one of its keys.
    pub fn variant(mut self) -> Self {
        (self.0["minProperties"], self.0["maxProperties"]) = (1.into(), 1.into());
        self
    }

    pub fn or(self, other: Self) -> Self {
        let mut either = if self.0.get("anyOf").is_some() { self } else { Self(json!({ "anyOf": [self.0] })) };
        either.append("anyOf", other.0);
        either
    }

    pub fn list(self) -> Self {
        Self(json!({ "type": "array", "items": self.0 }))
    }

    pub fn array(self, length: usize) -> Self {
        Self(json!({ "type": "array", "items": self.0, "minItems": length, "maxItems": length }))
    }

    pub fn one_or_many(self) -> Self {
        self.clone().or(self.list())
    }

    /// An object of such values, under names that the user chooses.
    pub fn by_name(self) -> Self {
        Self(json!({ "type": "object", "additionalProperties": self.0 }))
    }
}

pub(crate) fn flag() -> Schema {
    Schema(json!({ "type": "boolean" }))
}

pub(crate) fn text() -> Schema {
    Schema(json!({ "type": "string" }))
}

pub(crate) fn words(words: &[&str]) -> Schema {
    Schema(json!({ "type": "string", "enum": words }))
}

/// Any text, with these as completions.
pub(crate) fn such_as(examples: &[&str]) -> Schema {
    Schema(json!({ "type": "string", "examples": examples }))
}

pub(crate) fn number() -> Schema {
    Schema(json!({ "type": "number" }))
}

pub(crate) fn count() -> Schema {
    Schema(json!({ "type": "integer", "minimum": 0 }))
}

/// A number, or text such as `"1 %"` or `"5 mm"`.
pub(crate) fn amount() -> Schema {
    Schema(json!({ "type": ["number", "string"] }))
}

pub(crate) fn quantity(dimension: Dimension) -> Schema {
    let mut schema = if dimension == ANGLE { text() } else { amount() };
    if dimension.unit != NONE {
        schema.0["examples"] = json!([format!("1 {}", dimension.example)]);
    }
    schema
}
