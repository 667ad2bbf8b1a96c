//! What a checkpoint keeps of a solve, which may go on with another device or number of ranks.

use super::Refinement;
use super::stage::Stage;
use crate::error::Result;
use crate::numerics::cg::Verdict;
use crate::solvers::state;

impl Refinement<'_> {
    /// With the round that is under way, which would lose its search directions if it started again.
    pub fn save(&mut self) -> Result<[Vec<f64>; 5]> {
        let Stage { is_f64, multigrid, is_on_trial } = self.stage;
        let flags = [is_f64, multigrid, is_on_trial, self.has_stalled, self.has_broken_down].map(f64::from);
        let (head, round) =
            ([&[self.residual, self.correction], &flags[..]].concat(), self.driver.save(&mut *self.cg)?);
        Ok([head, self.x.clone(), self.estimates.clone(), self.rounds.concat(), round])
    }

    pub fn restore(&mut self, [head, x, estimates, rounds, round]: [Vec<f64>; 5]) -> Result<()> {
        let (&[residual, correction, ref flags @ ..], unknowns) =
            (head.as_array::<7>().filter(|_| x.len() == self.x.len()).ok_or_else(state::misfit)?, x.len());
        let [is_f64, multigrid, is_on_trial, has_stalled, has_broken_down] = flags.map(|flag| flag > 0.0);
        (self.x, self.estimates, self.rounds) = (x, estimates, rounds.as_chunks().0.into());
        (self.residual, self.correction, self.ending) = (residual, correction, None);
        let (fresh, is_alone) = (self.stage, self.ranks.is_alone());
        if has_stalled {
            self.stall();
        }
        if has_broken_down {
            self.break_down();
        }
        (self.stage.multigrid, self.stage.is_on_trial) = (multigrid && is_alone, is_on_trial && is_alone);
        if self.stage != fresh {
            self.change_stage()?;
        }
        self.driver.restore(&mut *self.cg, &round, unknowns).ok_or_else(state::misfit)?;
        if (self.stage.is_f64, self.stage.multigrid) != (is_f64, multigrid) {
            // The round cannot go on in another precision, or with another preconditioner.
            self.end_round(Verdict::Running)?;
            self.begin_round();
        }
        Ok(())
    }
}
