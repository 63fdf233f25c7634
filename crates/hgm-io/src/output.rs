//! Output files that appear whole or not at all.
//!
//! A file is written under no name, or a hidden one, in its final folder, and renamed at the end.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::{Error, Result};

/// Where output goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Standard output.
    Stdout,
    /// A pipe or a device, which is written as it is.
    Stream(PathBuf),
    /// A regular file, by its absolute path with links followed.
    File(PathBuf),
}

impl Target {
    /// Looks at what `path` names, without changing anything. `-` is standard output.
    pub fn of(path: &Path) -> Result<Self> {
        Self::find(path).map_err(|cause| write_error(path, cause))
    }

    fn find(path: &Path) -> io::Result<Self> {
        if path == "-" || path == "/dev/stdout" {
            return Ok(Self::Stdout);
        }
        // An open descriptor can lead to a regular file, which must not be replaced under it.
        let is_descriptor =
            ["/dev/stderr", "/dev/fd", "/proc"].iter().any(|prefix| path.starts_with(prefix));
        let folder = || io::Error::new(io::ErrorKind::IsADirectory, "it names a folder");
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(folder()),
            Ok(found) if is_descriptor || !found.is_file() => Ok(Self::Stream(path.to_owned())),
            Ok(found) if found.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
            }
            Ok(_) => Ok(Self::File(path.canonicalize()?)),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => Err(folder()),
            Err(_) => {
                let path = std::path::absolute(path)?;
                let (parent, name) = path.parent().zip(path.file_name()).ok_or_else(folder)?;
                match fs::read_link(&path) {
                    Ok(link) => Self::find(&parent.join(link)),
                    Err(_) => Ok(Self::File(parent.canonicalize()?.join(name))),
                }
            }
        }
    }

    /// The bytes free on a file's disk, where the system says.
    pub fn free_bytes(&self) -> Option<u64> {
        let Self::File(path) = self else { return None };
        // Some network file systems report a size of zero.
        let stats = fs4::statvfs(path.parent()?).ok().filter(|stats| stats.total_space() > 0)?;
        Some(stats.available_space())
    }

    /// The path, or `-`.
    pub fn path(&self) -> &Path {
        match self {
            Self::Stdout => Path::new("-"),
            Self::Stream(path) | Self::File(path) => path,
        }
    }
}

fn write_error(path: &Path, cause: io::Error) -> Error {
    Error::System { action: "write", file: path.display().to_string(), cause }
}

/// The hidden files being written, which are deleted when they leave this list.
static UNFINISHED: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every unfinished file, and then calls `exit`. For a program that has been interrupted.
pub fn discard_unfinished(exit: impl FnOnce()) {
    let mut files = unfinished();
    files.clear();
    exit();
}

/// An open [`Target`]. A file keeps its old contents until [`Output::finish`], and dropping this
/// leaves nothing behind.
#[derive(Debug)]
pub struct Output {
    target: Target,
    /// `None` for standard output.
    file: Option<File>,
    /// The file's name in [`UNFINISHED`], if it has one yet.
    hidden: Option<PathBuf>,
}

impl Output {
    /// Opens `target` for writing.
    pub fn create(target: Target) -> Result<Self> {
        let mut output = Self { target, file: None, hidden: None };
        output.open(true).map_err(|cause| output.error(cause))?;
        Ok(output)
    }

    fn open(&mut self, try_nameless: bool) -> io::Result<()> {
        self.file = match &self.target {
            Target::Stdout => None,
            Target::Stream(path) => Some(OpenOptions::new().append(true).open(path)?),
            Target::File(path) => {
                let old = fs::metadata(path);
                let file = match try_nameless.then(|| nameless::create(path)).flatten() {
                    Some(file) => file,
                    None => self.hide(|hidden| File::create_new(hidden))?,
                };
                if let Ok(old) = old {
                    // Some file systems have no permissions to set.
                    let _ = file.set_permissions(old.permissions());
                }
                Some(file)
            }
        };
        Ok(())
    }

    /// Calls `make` with an unused hidden name beside the target.
    fn hide<T>(&mut self, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<T> {
        let mut files = unfinished();
        let folder = self.target.path().parent().unwrap_or(Path::new("."));
        let (made, name) = tempfile::Builder::new()
            .prefix(".hgm-")
            .suffix(".partial")
            .make_in(folder, make)?
            .into_parts();
        self.hidden = Some(name.to_path_buf());
        files.push(name);
        Ok(made)
    }

    /// `cause`, as a failure to write this output.
    pub fn error(&self, cause: io::Error) -> Error {
        write_error(self.target.path(), cause)
    }

    /// Where this goes.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Gives every output its name, once all of them are safely written.
    pub fn finish(outputs: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut outputs: Vec<_> = outputs.into_iter().collect();
        for output in &mut outputs {
            output.settle().map_err(|cause| output.error(cause))?;
        }
        let mut files = unfinished();
        for output in &outputs {
            if let Some(index) =
                files.iter().position(|name| Some(&**name) == output.hidden.as_deref())
            {
                files
                    .swap_remove(index)
                    .persist(output.target.path())
                    .map_err(|failed| output.error(failed.error))?;
            } else if output.hidden.is_some() {
                return Err(hgm_core::Error::Cancelled.into());
            }
        }
        Ok(())
    }

    /// Does all that can fail before the rename.
    fn settle(&mut self) -> io::Result<()> {
        self.flush()?;
        let (Target::File(path), Some(file)) = (&self.target, self.file.take()) else {
            return Ok(());
        };
        // A crash must not trade an old file for one that never reached the disk. Network file
        // systems, which have no nameless files, also report a full disk only now.
        if self.hidden.is_some() || path.exists() {
            file.sync_data()?;
        }
        if self.hidden.is_none() {
            self.hide(|hidden| nameless::link(&file, hidden))?;
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.file {
            Some(file) => file.write(bytes),
            None => io::stdout().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.target == Target::Stdout { io::stdout().flush() } else { Ok(()) }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.file = None;
        unfinished().retain(|name| Some(&**name) != self.hidden.as_deref());
    }
}

/// Files without a name vanish even if the process is killed outright.
#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    pub fn create(beside: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(beside.parent()?, flags, Mode::from(0o666)).ok()?);
        descriptor(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, descriptor(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::*;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One test, because [`discard_unfinished`] acts on the whole process.
    #[test]
    fn a_file_is_replaced_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("graph.tsv");
        let assert_only = |text: &str| {
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        };
        let start = |try_nameless| {
            let mut output =
                Output { target: Target::of(&path).unwrap(), file: None, hidden: None };
            output.open(try_nameless).unwrap();
            output.write_all(b"new").unwrap();
            output
        };
        for try_nameless in [true, false] {
            fs::write(&path, "old").unwrap();
            drop(start(try_nameless));
            assert_only("old");
            let interrupted = start(try_nameless);
            discard_unfinished(|| assert_only("old"));
            drop(interrupted);
            Output::finish([start(try_nameless)]).unwrap();
            assert_only("new");
        }
    }
}
