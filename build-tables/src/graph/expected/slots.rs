//! Finding a key's place among the sorted keys of a tier.

use rustc_hash::FxHashMap;

/// Keys that differ only in their low six bits share an entry. Play tends to lead from neighbouring
/// keys to neighbouring keys, so most lookups find their entry in the cache.
pub struct Slots(FxHashMap<[u64; 2], Entry>);

struct Entry {
    first_slot: u32,
    /// A bit for each of the 64 keys.
    present: u64,
}

#[inline(always)]
fn split(key: u128) -> ([u64; 2], u64) {
    ([(key >> 6) as u64, (key >> 70) as u64], 1 << (key % 64))
}

impl Slots {
    pub fn of(sorted_keys: &[u128]) -> Slots {
        let runs = || sorted_keys.chunk_by(|a, b| a >> 6 == b >> 6);
        let mut entries = FxHashMap::with_capacity_and_hasher(runs().count(), Default::default());
        let mut first_slot = 0;
        for run in runs() {
            let present = run.iter().fold(0, |bits, &key| bits | split(key).1);
            let entry = Entry {
                first_slot,
                present,
            };
            entries.insert(split(run[0]).0, entry);
            first_slot += run.len() as u32;
        }
        Slots(entries)
    }

    #[inline]
    pub fn get(&self, key: u128) -> Option<usize> {
        let (high, bit) = split(key);
        let entry = self.0.get(&high).filter(|entry| entry.present & bit != 0)?;
        Some((entry.first_slot + (entry.present & (bit - 1)).count_ones()) as usize)
    }

    pub fn bytes(&self) -> u64 {
        (self.0.capacity() * 8 / 7 * (size_of::<([u64; 2], Entry)>() + 1)) as u64
    }
}
