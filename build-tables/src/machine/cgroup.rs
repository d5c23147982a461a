//! What a container's memory limits leave.
//!
//! Any ancestor of the process's group may have a limit, which all the groups below it share. So
//! each limit is set against the use of the group that has it. The page cache gives way and is not
//! counted as use; shared memory and files in a tmpfs do not, and are.

use std::path::Path;

use super::system::{mounts, number_after, read};

/// The names in one version of the interface.
struct Version {
    controller: &'static str,
    file_system: &'static str,
    limit: &'static str,
    uses: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        controller: "memory",
        file_system: "cgroup",
        limit: "memory.limit_in_bytes",
        uses: ["total_rss ", "total_shmem "],
    },
    Version {
        controller: "",
        file_system: "cgroup2",
        limit: "memory.max",
        uses: ["anon ", "shmem "],
    },
];

/// The first version writes "no limit" as a number past this.
const UNLIMITED: u64 = 1 << 62;

/// Takes the text of `/proc/self/cgroup` and of `/proc/self/mountinfo`.
pub fn free_memory(groups: &str, mountinfo: &str) -> Option<u64> {
    let under = |version: &Version| {
        let group = Path::new(version.own_group(groups)?);
        let mounts = mounts(mountinfo).filter(|mount| mount.kind == version.file_system);
        let amounts = mounts.filter_map(|mount| {
            let visible = group.strip_prefix(&mount.root).ok()?.ancestors();
            let folders = visible.map(|group| mount.point.join(group));
            folders
                .filter_map(|folder| version.free_memory(&folder))
                .min()
        });
        amounts.min()
    };
    VERSIONS.iter().filter_map(under).min()
}

impl Version {
    fn own_group<'g>(&self, groups: &'g str) -> Option<&'g str> {
        groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            let mut controllers = controllers.split(',');
            controllers.any(|it| it == self.controller).then_some(group)
        })
    }

    fn free_memory(&self, folder: &Path) -> Option<u64> {
        let limit = number_after("", &read(folder.join(self.limit)));
        let limit = limit.filter(|&limit| limit < UNLIMITED)?;
        let stat = read(folder.join("memory.stat"));
        let used = self.uses.iter().filter_map(|it| number_after(it, &stat));
        Some(limit.saturating_sub(used.sum()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::free_memory;

    /// Mounts `root` of a hierarchy that has these files, on a folder with a space in its name.
    fn free_memory_in(kind: &str, root: &str, groups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let point = tempfile::TempDir::with_prefix("c group").unwrap();
        for (name, text) in files {
            let path = point.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let point = point.path().to_str().unwrap().replace(' ', r"\040");
        let mountinfo = format!("40 36 0:36 {root} {point} rw shared:9 - {kind} none rw\n");
        free_memory(groups, &mountinfo)
    }

    #[test]
    fn siblings_and_shared_memory_count_and_the_page_cache_does_not() {
        let files = [
            ("pod/memory.max", "1000\n"),
            (
                "pod/memory.stat",
                "anon 600\nfile 390\nshmem 150\nanon_thp 7\n",
            ),
            ("pod/own/memory.max", "max\n"),
            ("pod/own/memory.stat", "anon 10\nfile 0\nshmem 0\n"),
        ];
        assert_eq!(
            free_memory_in("cgroup2", "/", "0::/pod/own\n", &files),
            Some(250)
        );
        assert_eq!(free_memory_in("cgroup2", "/", "0::/other\n", &files), None);
    }

    #[test]
    fn the_tightest_limit_binds_in_a_container_that_sees_only_its_own_groups() {
        let files = |own_limit| {
            [
                ("memory.limit_in_bytes", "1000\n"),
                (
                    "memory.stat",
                    "rss 1\ntotal_cache 600\ntotal_rss 300\ntotal_rss_huge 9\ntotal_shmem 100\n",
                ),
                ("job/memory.limit_in_bytes", own_limit),
                ("job/memory.stat", "total_rss 20\ntotal_shmem 0\n"),
            ]
        };
        let groups = "5:cpu:/\n4:memory:/docker/1f/job\n0::/\n";
        let free_memory =
            |own_limit| free_memory_in("cgroup", "/docker/1f", groups, &files(own_limit));
        assert_eq!(free_memory("9223372036854771712\n"), Some(600));
        assert_eq!(free_memory("500\n"), Some(480));
        assert_eq!(free_memory("5\n"), Some(0));
    }
}
