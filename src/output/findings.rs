//! What a run has to say beside its numbers.

use serde::{Deserialize, Serialize};

/// A sign that a scene leaves the range of its model, or that a result may mislead.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Warning {
    code: String,
    message: String,
}

impl Warning {
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    /// A word for programs, which stays the same in every release.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// A sentence for people.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// A conservation law or one of the scene's expectations, put to the test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub(crate) name: String,
    pub(crate) passed: bool,
    pub(crate) detail: String,
}

impl Check {
    pub(crate) fn unfinished() -> Self {
        Self { name: "status".into(), passed: false, detail: "the run did not reach its end".into() }
    }

    /// Named as one of a `case` among several.
    pub(crate) fn of(self, case: &str) -> Self {
        Self { name: format!("{case}: {}", self.name), ..self }
    }

    /// The law, or the result that was expected.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it held.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// What was found, and what was allowed.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}
