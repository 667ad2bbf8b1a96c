//! `--set PATH=VALUE`.

use indexmap::IndexMap;

use super::tree::{Content, Node};
use super::unknown;
use crate::error::{Error, Result};

const MAX_STEPS: usize = 64;

/// Sets the value at a dotted path, making objects on the way. `null` removes it.
pub(super) fn apply(root: &mut Node, setting: &str) -> Result<()> {
    let fail = |cause: String| Error::input(format!("--set {setting}: {cause}"));
    let (path, text) = setting.split_once('=').ok_or_else(|| fail("expected PATH=VALUE".into()))?;
    let mut value = match Node::parse(text, "the value") {
        Ok(value) => value,
        Err(error) if text.trim_start().starts_with(['{', '[', '"']) => return Err(fail(error.to_string())),
        // Words and quantities need no quotes: estimator=analog, radius=5mm.
        Err(_) => Node { line: None, content: Content::Text(text.trim().into()) },
    };
    forget_lines(&mut value);
    let steps: Vec<&str> = path.trim().split('.').collect();
    if steps.len() > MAX_STEPS {
        return Err(fail(format!("a path has {MAX_STEPS} steps at most")));
    } else if steps.contains(&"") {
        return Err(fail("expected a dotted path, such as bodies.crystal.material".into()));
    }
    set(root, &steps, value).map_err(fail)
}

/// Each item of a JSON array as a setting takes it; `None` if `text` is no array.
pub(crate) fn list_of_values(text: &str) -> Option<Vec<String>> {
    let Content::List(items) = Node::parse(text, "").ok()?.content else { return None };
    let written =
        |item: &Node| if let Content::Number(text) = &item.content { text.clone() } else { item.to_json().to_string() };
    Some(items.iter().map(written).collect())
}

fn set(node: &mut Node, steps: &[&str], value: Node) -> Result<(), String> {
    let [step, rest @ ..] = steps else {
        *node = value;
        return Ok(());
    };
    let removes = rest.is_empty() && matches!(value.content, Content::Null);
    match &mut node.content {
        Content::Object(entries) if removes => {
            let keys: Vec<&str> = entries.keys().map(String::as_str).collect();
            let missing = unknown("key", step, &keys);
            entries.shift_remove(*step).map(drop).ok_or(missing)
        }
        Content::Object(entries) => {
            let empty = Node { line: None, content: Content::Object(IndexMap::new()) };
            set(entries.entry((*step).into()).or_insert(empty), rest, value)
        }
        Content::List(items) => {
            let index = find_item(items, step)?;
            if removes {
                items.remove(index);
                return Ok(());
            }
            set(&mut items[index], rest, value)
        }
        _ => Err(format!("cannot look for {step:?} in {}", node.describe())),
    }
}

fn find_item(items: &[Node], step: &str) -> Result<usize, String> {
    if let Some(index) = items.iter().position(|item| item.name() == Some(step)) {
        return Ok(index);
    }
    match step.parse::<usize>() {
        Ok(index) if index < items.len() => Ok(index),
        Ok(index) => Err(format!("there is no item {index} in a list of {} (counted from 0)", items.len())),
        Err(_) => Err(unknown("item", step, &items.iter().filter_map(Node::name).collect::<Vec<_>>())),
    }
}

fn forget_lines(node: &mut Node) {
    node.line = None;
    match &mut node.content {
        Content::List(items) => items.iter_mut().for_each(forget_lines),
        Content::Object(entries) => entries.values_mut().for_each(forget_lines),
        _ => {}
    }
}
