//! Reads a process's rank from MPI or Slurm.

use hgm_core::{Error, Result, Shard};

/// The variables for a rank and a size: Open MPI's, MPICH's and Intel MPI's, and `srun`'s.
const RANKS: [(&str, &str); 3] = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
];

/// The shard that `mpirun`, `srun` or a Slurm job array has given this process. In an array of
/// parallel jobs, every rank of every task has its own.
pub fn shard_from_launcher() -> Result<Shard> {
    shard_from(|name| std::env::var(name).ok())
}

fn shard_from(variable: impl Fn(&str) -> Option<String>) -> Result<Shard> {
    let refuse = |expected: String| Error::parameter("shard", "auto", expected);
    let number = |name: &str| {
        let parse = |text: String| {
            text.parse::<u32>().map_err(|_| refuse(format!("K/N here: {name} is {text:?}")))
        };
        variable(name).map(parse).transpose()
    };
    let mut rank = None;
    for (index, count) in RANKS {
        if rank.is_none() {
            rank = number(index)?.zip(number(count)?);
        }
    }
    // A batch script has these too, but is one process however many tasks its job has room for.
    if rank.is_none() && variable("ENVIRONMENT").is_none_or(|kind| kind != "BATCH") {
        rank = number("SLURM_PROCID")?.zip(number("SLURM_NTASKS")?);
    }

    let mut task = number("SLURM_ARRAY_TASK_ID")?.zip(number("SLURM_ARRAY_TASK_COUNT")?);
    if let Some((index, count)) = &mut task {
        let (first, last) =
            (number("SLURM_ARRAY_TASK_MIN")?.unwrap_or(0), number("SLURM_ARRAY_TASK_MAX")?);
        if *index < first
            || last.is_some_and(|last| last.wrapping_sub(first) != count.wrapping_sub(1))
        {
            return Err(refuse("K/N in a job array whose tasks are not consecutive".to_owned()));
        }
        *index -= first;
    }
    if rank.is_none() && task.is_none() {
        return Err(refuse(
            "K/N unless mpirun, srun or a Slurm job array starts the program".to_owned(),
        ));
    }
    let [rank, task] = [rank, task]
        .map(|part| part.map_or(Ok(Shard::WHOLE), |(index, count)| Shard::new(index, count)));
    let (rank, task) = (rank?, task?);
    let count = task
        .count()
        .checked_mul(rank.count())
        .ok_or_else(|| refuse("K/N with N below 2^32".to_owned()))?;
    Shard::new(task.index() * rank.count() + rank.index(), count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shard(environment: &str) -> Result<String> {
        let pairs = || environment.split(' ').filter_map(|pair| pair.split_once('='));
        shard_from(|name| pairs().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned()))
            .map(|shard| shard.to_string())
    }

    #[test]
    fn each_launcher_is_read() {
        let array = "SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_COUNT=4 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=4";
        for (environment, expected) in [
            ("OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=4 SLURM_PROCID=0 SLURM_NTASKS=2", "1/4"),
            ("PMI_RANK=2 PMI_SIZE=3", "2/3"),
            ("SLURM_PROCID=5 SLURM_STEP_NUM_TASKS=6 SLURM_NTASKS=64", "5/6"),
            (&format!("{array} SLURM_PROCID=0 SLURM_NTASKS=1"), "2/4"),
            (&format!("{array} ENVIRONMENT=BATCH SLURM_PROCID=0 SLURM_NTASKS=8"), "2/4"),
            (&format!("{array} PMI_RANK=1 PMI_SIZE=2"), "5/8"),
        ] {
            assert_eq!(shard(environment).unwrap(), expected);
        }
    }

    #[test]
    fn a_missing_or_unclear_rank_is_an_error() {
        let gaps = "SLURM_ARRAY_TASK_ID=0 SLURM_ARRAY_TASK_COUNT=2 SLURM_ARRAY_TASK_MAX=5";
        let script = "ENVIRONMENT=BATCH SLURM_PROCID=0 SLURM_NTASKS=4";
        for environment in ["", "PMI_RANK=x PMI_SIZE=2", "PMI_RANK=2 PMI_SIZE=2", gaps, script] {
            assert!(shard(environment).is_err(), "{environment}");
        }
    }
}
