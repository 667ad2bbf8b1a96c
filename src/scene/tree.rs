//! The syntax tree of a scene, with the line of every value.

use indexmap::IndexMap;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::formats::text::quoted;

/// Its trees take up to a hundred times as much memory.
const MAX_BYTES: usize = 32 << 20;
/// Fixed by the JSON parser, for which an object is two levels.
const MAX_DEPTH: usize = 512;

const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// `None` for a value that came from `--set`.
    pub line: Option<usize>,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Null,
    Bool(bool),
    /// As written, so that a 64-bit count loses no digits.
    Number(String),
    Text(String),
    List(Vec<Node>),
    Object(IndexMap<String, Node>),
}

impl Node {
    /// Parses a file that messages call `label`.
    pub fn parse(text: &str, label: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(Error::input(format!("{label}: a scene may be {limit} MiB at most; put long lists in files")));
        }
        let text = text.trim_start_matches('\u{feff}');
        let parsed =
            jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &JSON_WITH_COMMENTS).map_err(|error| {
                let (line, column) = (error.line_display(), error.column_display());
                Error::input(format!("{label}:{line}:{column}: {}", cause(&error, text)))
            })?;
        let value = parsed.value.ok_or_else(|| Error::input(format!("{label}: the file is empty")))?;
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        Self::convert(value, &|at| 1 + line_ends.partition_point(|&end| end < at), label)
    }

    fn convert(value: ast::Value, line_at: &dyn Fn(usize) -> usize, label: &str) -> Result<Self> {
        let line = Some(line_at(value.range().start));
        let content = match value {
            ast::Value::NullKeyword(_) => Content::Null,
            ast::Value::BooleanLit(flag) => Content::Bool(flag.value),
            ast::Value::NumberLit(number) => Content::Number(number.value.to_owned()),
            ast::Value::StringLit(text) => Content::Text(text.value.into_owned()),
            ast::Value::Array(list) => {
                let items = list.elements.into_iter().map(|item| Self::convert(item, line_at, label));
                Content::List(items.collect::<Result<_>>()?)
            }
            ast::Value::Object(object) => {
                let mut entries = IndexMap::new();
                for property in object.properties {
                    let (line, key) = (line_at(property.range.start), property.name.into_string());
                    if entries.contains_key(&key) {
                        return Err(Error::input(format!("{label}:{line}: the key {key:?} is repeated")));
                    }
                    entries.insert(key, Self::convert(property.value, line_at, label)?);
                }
                Content::Object(entries)
            }
        };
        Ok(Self { line, content })
    }

    /// The `name` of a list item, by which paths pick it.
    pub fn name(&self) -> Option<&str> {
        let Content::Object(entries) = &self.content else { return None };
        let Content::Text(name) = &entries.get("name")?.content else { return None };
        Some(name)
    }

    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Null => Value::Null,
            Content::Bool(flag) => Value::Bool(*flag),
            Content::Number(text) => serde_json::from_str(text).unwrap_or_else(|_| text.parse::<f64>().ok().into()),
            Content::Text(text) => text.as_str().into(),
            Content::List(items) => items.iter().map(Self::to_json).collect(),
            Content::Object(entries) => {
                Value::Object(entries.iter().map(|(key, node)| (key.clone(), node.to_json())).collect())
            }
        }
    }

    /// What this value is, for "expected ..., found ...".
    pub fn describe(&self) -> String {
        match &self.content {
            Content::Null => "null".into(),
            Content::Bool(flag) => flag.to_string(),
            Content::Number(text) => format!("the number {text}"),
            Content::Text(text) => format!("the text {}", quoted(text)),
            Content::List(items) => format!("a list of {}", items.len()),
            Content::Object(_) => "an object".into(),
        }
    }
}

fn cause(error: &ParseError, text: &str) -> String {
    let rest = text.get(error.range().start..).unwrap_or_default();
    let hint = match error.kind() {
        ParseErrorKind::NestingDepthExceeded => {
            return format!("objects nest {} deep at most, and lists {MAX_DEPTH}", MAX_DEPTH / 2);
        }
        _ if rest.starts_with(['“', '”', '„', '«', '‘', '’']) => "; type straight quotes: \"",
        _ if rest.starts_with(['−', '–']) => "; type a plain minus: -",
        _ if rest.starts_with('\\') => "; in a path, write / for \\",
        _ => "",
    };
    format!("not valid JSON: {}{hint}", error.kind())
}
