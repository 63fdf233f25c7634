//! What `hgm sample` prints.

use hgm_graphs::{Error, Job, STREAM_VERSION, SampleError, Shard, Summary};
use serde_json::json;

use super::chosen::About;
use crate::numbers::{duration, grouped, rounded};
use crate::text::{self, row};
use crate::{Report, Text};

/// What a summary says of a job.
pub struct Asked {
    nodes: u32,
    seed: u64,
    shard: Option<Shard>,
    expected_edges: f64,
}

impl Asked {
    pub fn of(job: &Job) -> Self {
        let shards = f64::from(job.shard.unwrap_or(Shard::WHOLE).count());
        let expected_edges = job.model.expected_edges() / shards;
        Self { nodes: job.model.nodes(), seed: job.seed, shard: job.shard, expected_edges }
    }
}

pub fn summary(job: &Asked, model: &About, summary: &Summary) -> Report {
    let (nodes, given, expected) = (f64::from(job.nodes), summary.given_theta, job.expected_edges);
    let given_edges = given.map_or(0.0, |given| given.edges);
    let mut rows = vec![
        row!["", "sampled", "expected given θ", "expected"],
        row![
            "edges",
            grouped(summary.edges),
            format!("{} ± {}", rounded(given_edges), rounded(given.map_or(0.0, |given| given.sd))),
            rounded(expected)
        ],
    ];
    if job.shard.is_none() && nodes > 1.0 {
        for (name, per_edge) in
            [("mean degree", 2.0 / nodes), ("density", 2.0 / nodes / (nodes - 1.0))]
        {
            let [sampled, given, expected] = [summary.edges as f64, given_edges, expected]
                .map(|edges| rounded(edges * per_edge));
            rows.push(row![name, sampled, given, expected]);
        }
    }
    if given.is_none() {
        rows.iter_mut().for_each(|row| drop(row.remove(2)));
    } else if model.theta_is_given {
        rows.iter_mut().for_each(|row| row.truncate(3));
        rows[0][2] = "expected".to_owned();
    }

    let mut text = Text::from(format!("{}, seed {}\n", model.description, job.seed));
    if let Some(shard) = job.shard {
        text += format!(
            "shard {shard}: rows {} up to {}\n",
            grouped(summary.rows.start),
            grouped(summary.rows.end)
        );
    }
    text += Text::from("\n") + text::table(rows, 1) + "\n";
    let clipped = given.map_or(0, |given| given.clipped_pairs);
    if clipped > 0 {
        text += format!("pairs whose product was clipped at 1: {}\n", grouped(clipped));
    }
    if let Some(extra) = &model.extra {
        text += Text::from(if clipped > 0 { "\n" } else { "" }) + extra.text.clone() + "\n";
    }
    let (time, backend) = (duration(summary.seconds), summary.backend.name());
    text += match summary.was_finished {
        true => format!("{time}: an earlier run wrote this shard, so its file is left as it is\n"),
        false => format!("{time} on {backend} ({})\n", summary.device),
    };

    let json = json!({
        "nodes": job.nodes,
        "edges": summary.edges,
        "seed": job.seed,
        "backend": summary.backend.name(),
        "seconds": summary.seconds,
        "device": summary.device,
        "stream_version": STREAM_VERSION,
        "model": model.parameters,
        "expected_edges": expected,
        "expected_edges_given_theta": given.map(|given| given.edges),
        "edges_sd_given_theta": given.map(|given| given.sd),
        "clipped_pairs": given.map(|given| given.clipped_pairs),
        "shard": job.shard.map(|shard| shard.to_string()),
        "already_written": summary.was_finished,
        "rows": [summary.rows.start, summary.rows.end],
    });
    Report::new(text, with_extra(json, model))
}

fn with_extra(mut json: serde_json::Value, model: &About) -> serde_json::Value {
    let keys = model.extra.iter().filter_map(|extra| extra.json.as_object()).flatten();
    keys.for_each(|(key, value)| json[key] = value.clone());
    json
}

pub fn dry_run(job: &Job, model: &About) -> hgm_graphs::Result<Report> {
    let refusal = match job.check() {
        Err(Error::Core(too_large @ SampleError::TooLarge { .. })) => Some(too_large.to_string()),
        other => other.map(|()| None)?,
    };
    let estimate = job.estimate()?;
    let rows = [
        row!["", "expected"],
        row![
            if job.shard.is_some() { "edges in this shard" } else { "edges" },
            rounded(estimate.edges)
        ],
        row!["mean degree", rounded(estimate.forecast.mean_degree)],
        row!["largest degree", grouped(estimate.forecast.largest_degree)],
        row!["memory", estimate.memory],
        row![format!("file size as {}", estimate.format), estimate.file],
    ];

    let mut text = Text::from(format!("{}\n\n", model.description)) + text::table(rows, 1);
    text.extend(model.extra.as_ref().map(|extra| Text::from("\n") + extra.text.clone()));
    text.extend(refusal.as_ref().map(|reason| format!("\nIt would be refused: {reason}.\n")));
    let json = json!({
        "nodes": job.model.nodes(),
        "model": model.parameters,
        "expected_edges": estimate.edges,
        "mean_degree": estimate.forecast.mean_degree,
        "largest_degree": estimate.forecast.largest_degree,
        "memory_bytes": estimate.memory.0.round(),
        "format": estimate.format.name(),
        "file_bytes": estimate.file.0.round(),
        "fits": refusal.is_none(),
    });
    Ok(Report::new(text, with_extra(json, model)))
}
