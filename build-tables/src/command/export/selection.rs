//! The flags that say which positions get a row.

#[derive(clap::Args)]
pub struct Selection {
    /// Keep only what play from the start reaches
    #[arg(long)]
    pub reachable: bool,
    /// Of those, keep the ones that are so many moves from the start
    #[arg(long, value_name = "N")]
    pub ply: Option<usize>,
    /// Only the stock command has a flag for this.
    #[arg(skip)]
    pub distinct: bool,
    /// Of those, draw so many uniformly, with repeats
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
    /// The same seed gives the same draws [default: 0]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
}

impl Selection {
    /// Whether it needs a built-in game's positions to be numbered ply by ply.
    pub fn goes_by_ply(&self) -> bool {
        self.ply.is_some() || self.distinct || self.sample.is_some()
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }
}
