//! The JSON Schema of a whole scene.

use serde_json::{Value, json};

use super::load::VERSION;
use crate::scene::schema::{Schema, amount, forms, object, text, words};
use crate::solvers::{SOLVERS, Solver};

/// The keys that every scene may have.
pub(super) fn common() -> Schema {
    let references = amount().one_or_many();
    let expectation = forms::selection()
        .key("value", references.clone(), "The reference: one for all the selected values, or one for each.")
        .key("tolerance", amount(), "Absolute, or a percentage. Four standard errors are added to it.")
        .key("sigma", references.clone(), "The reference's own standard error.")
        .key("max_sigma", amount(), "The largest error of ours that may pass: absolute, or a percentage.")
        .key("at_least", references.clone(), "An exact lower bound.")
        .key("at_most", references, "An exact upper bound.")
        .key("source", text(), "Where the reference comes from.");
    object()
        .required("version", Schema(json!({ "const": VERSION })), "Of the scene's format.")
        .required("solver", words(&SOLVERS.each_ref().map(|solver| solver.name)), "It decides the other keys.")
        .key("units", forms::units(), "What bare numbers mean. Without it, every quantity needs its unit.")
        .key("expect", expectation.list(), "Reference values that the results must meet.")
}

pub(crate) fn document() -> Value {
    let common = common().key("$schema", text(), "Where an editor finds this schema.");
    let case = |solver: &Solver| {
        let mut own = (solver.schema)().0;
        common.names().into_iter().for_each(|name| own["properties"][name] = true.into());
        json!({ "if": { "properties": { "solver": { "const": solver.name } }, "required": ["solver"] }, "then": own })
    };
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "wgphys scene",
        // For the JSON language server of VS Code and other editors.
        "allowComments": true,
        "allowTrailingCommas": true,
        "type": "object",
        "required": common.0["required"],
        "properties": common.0["properties"],
        "allOf": Value::from_iter(SOLVERS.iter().map(case)),
    })
}
