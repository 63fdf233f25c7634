//! The part of `hgm ergm fit --json` that `hgm ergm sample --fit` reads back.

use hgm_graphs::ergm::{Fitted, Model};
use hgm_graphs::io::Input;
use hgm_graphs::terms::{Named, Specification};
use serde_json::{Value, json};

pub struct Saved {
    pub specification: Specification,
    pub directed: bool,
    pub fitted: Fitted,
}

/// Adds the model to a fit's report.
pub fn record(specification: &Specification, model: &Model, report: &mut Value) {
    let path = |list: &Option<Input>| list.as_ref().map(|list| list.name().display().to_string());
    report["formula"] = json!(model.formula());
    report["random_effects"] = json!(model.has_effects());
    report["restriction"] = json!({
        "within": specification.within,
        "between": specification.between,
        "allowed": path(&specification.allowed),
        "forbidden": path(&specification.forbidden),
    });
}

impl Saved {
    pub fn read(input: &Input) -> hgm_graphs::Result<Self> {
        let report = serde_json::from_slice(&input.text()?).ok();
        report.as_ref().and_then(Self::of).ok_or_else(|| hgm_graphs::Error::Content {
            file: input.name().display().to_string(),
            line: None,
            problem: "it is not what hgm ergm fit --json prints".to_owned(),
        })
    }

    fn of(report: &Value) -> Option<Self> {
        let mut specification = Specification::of_terms(report["formula"].as_str()?);
        specification.named = report["random_effects"].as_bool()?.then_some(Named::P2);
        let text = |key| report["restriction"][key].as_str().map(str::to_owned);
        (specification.within, specification.between) = (text("within"), text("between"));
        specification.allowed = text("allowed").map(Input::from);
        specification.forbidden = text("forbidden").map(Input::from);
        let coefficient = |term: &Value| {
            let estimate = term.get("estimate")?;
            let estimate =
                if estimate.is_null() { f64::NEG_INFINITY } else { estimate.as_f64()? };
            Some((term["name"].as_str()?.to_owned(), estimate))
        };
        let fitted = Fitted {
            nodes: report["nodes"].as_u64()?.try_into().ok()?,
            coefficients: report["terms"]
                .as_array()?
                .iter()
                .map(coefficient)
                .collect::<Option<_>>()?,
        };
        Some(Self { specification, directed: report["directed"].as_bool()?, fitted })
    }
}
