//! The staircase game, for the hosts.

use super::{BuiltIn, Form, Refusal};
use crate::staircase::{Profile, Staircase};
use crate::{Cell, GridGame, PositionError, Side};

impl BuiltIn for Staircase<'_> {
    const FORM: Form = Form::RowLengths;

    #[inline(always)]
    fn read<N: Copy + Into<isize>>(&self, lengths: &[N], _: Option<N>) -> Result<Profile, Refusal> {
        // Cast, a negative length is too long for any grid, so only a refusal need look for one.
        let widen = |length: N| length.into().cast_unsigned();
        Profile::fitted_by(lengths, widen, self.rows(), self.columns()).map_err(|error| {
            let negative = lengths.iter().position(|&length| length.into() < 0);
            let error = negative.map_or(error, |at| PositionError::BadLength { row: at + 1 });
            Refusal::Illegal(error)
        })
    }

    fn numbers(profile: Profile) -> impl Iterator<Item = i8> {
        profile.lengths().map(|length| length as i8)
    }

    fn points(&self, side: Side, cell: Cell) -> Option<i64> {
        self.score(side, cell)
    }
}
