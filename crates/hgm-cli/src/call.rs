//! Runs a command for a program.

use std::any::TypeId;
use std::cell::RefCell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use clap::{ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser};
use serde_json::json;

use crate::input::InputArgs;
use crate::sample::Sample;
use crate::{Caller, Command, Common, Context, Edges, Failure, Report};

#[derive(Parser)]
#[command(name = "hgm", no_binary_name = true, disable_help_subcommand = true)]
#[command(mut_subcommand("draw", |draw| draw.mut_arg("output", |flag| flag.required(false))))]
struct Words {
    #[command(subcommand)]
    command: Called,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a call has one")]
enum Called {
    #[command(flatten)]
    Shared(Command),
    /// Read a network into memory
    Read {
        /// The files to read as one graph
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        input: InputArgs,
    },
}

/// A `sample` command's words, and what they were parsed to.
type Parsed = (Vec<OsString>, Arc<Sample>, Settings);

thread_local! {
    /// Building this takes longer than sampling a small graph.
    static PARSER: RefCell<clap::Command> = RefCell::new(Words::command());
    /// The last `sample`. A Monte Carlo loop changes only its seed, and need not parse it again.
    static LAST: RefCell<Option<Parsed>> = const { RefCell::new(None) };
}

/// A command that a program is about to run. Besides those of the terminal there is `read`.
pub struct Call {
    task: Task,
    settings: Settings,
}

#[allow(clippy::large_enum_variant, reason = "a call has one")]
enum Task {
    Sample(Arc<Sample>, Option<u64>),
    Other(Called),
}

#[derive(Clone, Copy)]
struct Settings {
    common: Common,
    is_quick: bool,
}

impl Call {
    /// Parses `words`, which start with the command's name.
    pub fn parse(words: Vec<OsString>) -> Result<Self, Failure> {
        if let Some(call) = Self::like_the_last(&words) {
            return Ok(call);
        }
        let mut matches =
            PARSER.with_borrow_mut(|parser| parser.try_get_matches_from_mut(&words))?;
        let is_quick = is_quick(&matches);
        let Words { command, common } = Words::from_arg_matches_mut(&mut matches)?;
        let settings = Settings { common, is_quick };
        let task = match command {
            Called::Shared(Command::Sample(sample)) => {
                let (seed, sample) = (sample.seed, Arc::<Sample>::from(sample));
                LAST.set(Some((words, sample.clone(), settings)));
                Task::Sample(sample, seed)
            }
            other => Task::Other(other),
        };
        Ok(Self { task, settings })
    }

    fn like_the_last(words: &[OsString]) -> Option<Self> {
        let seed_in = |word: &OsString| word.to_str()?.strip_prefix("--seed=")?.parse::<u64>().ok();
        LAST.with_borrow(|last| {
            let (old, sample, settings) =
                last.as_ref().filter(|last| last.0.len() == words.len())?;
            let mut seed = sample.seed;
            for (old, new) in old.iter().zip(words).filter(|(old, new)| old != new) {
                seed = Some(seed_in(old).and(seed_in(new))?);
            }
            Some(Self { task: Task::Sample(sample.clone(), seed), settings: *settings })
        })
    }

    /// Whether it samples a graph so small that waking other threads would slow it.
    pub fn is_quick(&self) -> bool {
        self.settings.is_quick
    }

    /// The size of the rayon pool that it asks to be run in, if not all cores.
    pub fn threads(&self) -> Option<usize> {
        self.settings.common.threads
    }

    /// Runs it in the current rayon pool.
    pub fn run(self, caller: &dyn Caller, edges: Edges) -> Result<Report, Failure> {
        let context =
            Context { json: true, quiet: self.settings.common.quiet, caller: Some(caller) };
        let report = match self.task {
            Task::Sample(sample, seed) => sample.run(seed, &context, edges)?,
            Task::Other(Called::Shared(command)) => command.run(&context, edges)?,
            Task::Other(Called::Read { files, input }) => {
                let network = input.read(&files, &context)?;
                Report { graphs: vec![network.into()], ..Report::new("", json!({})) }
            }
        };
        report.verdict()?;
        Ok(report)
    }
}

fn is_quick(matches: &ArgMatches) -> bool {
    let Some(sample) = matches.subcommand_matches("sample") else { return false };
    let model = sample.subcommand().map_or(sample, |(_, model)| model);
    let nodes = model.try_get_one::<u32>("nodes").ok().flatten().map(|&nodes| nodes.into());
    let in_blocks = || {
        let sizes = model.try_get_one::<String>("sizes").ok()??.split(',');
        sizes.map(|size| size.parse::<u32>().ok().map(u64::from)).sum()
    };
    let is_small = nodes.or_else(in_blocks).is_some_and(|nodes: u64| nodes <= 1000);
    let uses_file = |id| model.try_contains_id(id).is_ok_and(|is_given| is_given);
    is_small && !["like", "output"].into_iter().any(uses_file)
}

/// One flag of a command.
#[derive(Clone, Debug)]
pub struct Flag {
    /// Its spellings, such as `--nodes` and `-n`.
    pub spellings: Vec<String>,
    /// What its help calls the value, such as `N` or `NETWORK`. A switch has none.
    pub value_name: Option<String>,
    /// `count`, `real` or `text`.
    pub value_type: &'static str,
    /// The values that it takes, if they are few.
    pub choices: Vec<String>,
    /// Whether it takes several values.
    pub is_list: bool,
    /// Its help.
    pub help: String,
}

/// What the command at `path` does, its flags, and the names of the commands below it. A path is
/// such as `["sample", "sbm"]`.
pub fn flags(path: &[String]) -> Result<(String, Vec<Flag>, Vec<String>), Failure> {
    static ROOT: LazyLock<clap::Command> = LazyLock::new(|| {
        let mut root = Words::command();
        root.build();
        root
    });
    let names = |of: &clap::Command| {
        let names = of.get_subcommands().map(|command| command.get_name().to_owned());
        names.collect::<Vec<_>>()
    };
    let command = path.iter().try_fold(&*ROOT, |command, name| {
        command.find_subcommand(name).ok_or_else(|| {
            let message = format!("{name:?} is not one of {}", names(command).join(", "));
            Failure { message, cause: crate::Cause::Words }
        })
    })?;
    let is_own = |arg: &&clap::Arg| !arg.is_positional() && arg.get_id() != "help";
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    Ok((about, command.get_arguments().filter(is_own).map(describe).collect(), names(command)))
}

fn describe(arg: &clap::Arg) -> Flag {
    let longs = arg.get_long().into_iter().chain(arg.get_all_aliases().into_iter().flatten());
    let short = arg.get_short().map(|letter| format!("-{letter}"));
    let (parsed, takes_value) = (arg.get_value_parser().type_id(), arg.get_action().takes_values());
    let counts = [TypeId::of::<u32>(), TypeId::of::<u64>(), TypeId::of::<usize>()];
    let default = arg.get_default_values().iter().filter(|value| takes_value && !value.is_empty());
    let default = default.map(|value| format!(" [default: {}]", value.display()));
    Flag {
        spellings: longs.map(|long| format!("--{long}")).chain(short).collect(),
        value_name: takes_value.then(|| {
            arg.get_value_names().into_iter().flatten().map(ToString::to_string).collect()
        }),
        value_type: match () {
            () if parsed == TypeId::of::<f64>() => "real",
            () if counts.iter().any(|count| parsed == *count) => "count",
            () => "text",
        },
        choices: arg.get_possible_values().iter().map(|one| one.get_name().to_owned()).collect(),
        is_list: matches!(arg.get_action(), ArgAction::Append),
        help: arg.get_help().map(ToString::to_string).into_iter().chain(default).collect(),
    }
}
