//! A folder in which the command runs as an ordinary user, since root passes every permission and
//! some limits.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub const NOBODY: u32 = 65534;

pub struct Desk {
    folder: tempfile::TempDir,
    is_lent: bool,
}

impl Desk {
    /// It holds a copy of the command, as root's own may be out of another user's reach.
    pub fn new() -> Desk {
        let folder = tempfile::tempdir().unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let is_lent = is_root && chown(&folder, Some(NOBODY), Some(NOBODY)).is_ok();
        let desk = Desk { folder, is_lent };
        // Another test's fork would inherit the copy while it is open here, and it would not run.
        let mut copy = Command::new("install");
        copy.arg(env!("CARGO_BIN_EXE_retrotab"))
            .arg(desk.at("retrotab"));
        assert!(copy.status().unwrap().success());
        desk
    }

    /// Whether the tests run as root, and so the scripts as [`NOBODY`].
    pub fn is_lent(&self) -> bool {
        self.is_lent
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A script to run in the folder, all three streams piped.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("bash");
        shell.args(["-ec", script]).current_dir(&self.folder);
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if self.is_lent {
            shell.uid(NOBODY).gid(NOBODY);
        }
        shell
    }
}
