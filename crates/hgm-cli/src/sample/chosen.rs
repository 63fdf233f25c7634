//! A model as the command line chose it.

use std::ffi::OsStr;

use hgm_graphs::generators::Generator;
use hgm_graphs::io::{Attribute, Input, Names};
use hgm_graphs::{AnyModel, Model};

use crate::Report;

/// The model that the flags chose, and what the summary and the file's header say of it.
pub struct Chosen {
    model: Owned,
    /// The words after `hgm sample` that choose exactly this model again, its name first.
    pub flags: String,
    pub about: About,
    /// What was read, which no output may replace.
    pub inputs: Vec<Input>,
    /// What an input network said of the nodes, which the outputs then keep.
    pub nodes: Option<(Names, Vec<Attribute>)>,
}

/// What a summary says of a model.
pub struct About {
    /// One line for a person.
    pub description: String,
    /// The summary's `model` object.
    pub parameters: serde_json::Value,
    /// Whether θ was given, so that the summary has one expectation in place of two.
    pub theta_is_given: bool,
    /// Text to print after the summary's table, and an object of keys to add to its JSON.
    pub extra: Option<Report>,
}

enum Owned {
    Planned(Box<dyn Model>),
    Generated(Box<dyn Generator>),
}

impl Chosen {
    pub fn planned(
        model: impl Model + 'static,
        flags: String,
        description: String,
        parameters: serde_json::Value,
    ) -> Self {
        Self::new(Owned::Planned(Box::new(model)), flags, description, parameters)
    }

    pub fn generated(
        model: impl Generator + 'static,
        flags: String,
        description: String,
        parameters: serde_json::Value,
    ) -> Self {
        Self::new(Owned::Generated(Box::new(model)), flags, description, parameters)
    }

    fn new(
        model: Owned,
        flags: String,
        description: String,
        parameters: serde_json::Value,
    ) -> Self {
        let about = About { description, parameters, theta_is_given: false, extra: None };
        Self { model, flags, about, inputs: Vec::new(), nodes: None }
    }

    /// Says that θ was given, not drawn.
    pub fn with_theta_given(mut self) -> Self {
        self.about.theta_is_given = true;
        self
    }

    /// Says that `input` was read.
    pub fn with_input(mut self, input: Input) -> Self {
        self.inputs.push(input);
        self
    }

    pub fn model(&self) -> AnyModel<'_> {
        match &self.model {
            Owned::Planned(model) => AnyModel::Planned(&**model),
            Owned::Generated(model) => AnyModel::Generated(&**model),
        }
    }
}

/// `word` as a shell reads it back, in quotes if it needs them.
pub fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let is_plain = |character: char| character.is_alphanumeric() || "+,-./:_".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
