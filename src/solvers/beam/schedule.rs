//! Which steps are taken together, and where the self-field kicks.
//!
//! Each solve of the self-field kicks for half of the time since the one before, and half of that to the
//! next: a leapfrog, of second order. At a mark each half has its own solve, and the bunch is measured between.

use super::model::Run;

/// Steps with no solve between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leg {
    pub first: u32,
    pub steps: u32,
    /// The seconds of self-force that it starts with.
    pub kick: f64,
}

impl Run {
    pub fn is_mark(&self, step: u32) -> bool {
        self.marks.binary_search(&step).is_ok()
    }

    pub fn next_mark(&self, step: u32) -> u32 {
        self.marks.get(self.marks.partition_point(|&mark| mark <= step)).copied().unwrap_or(self.clock.steps)
    }

    /// The legs from step `from` to step `to`, with no mark between.
    pub fn legs(&self, from: u32, to: u32) -> Vec<Leg> {
        let Some(every) = self.space_charge.as_ref().map(|space_charge| space_charge.every) else {
            return vec![Leg { first: from, steps: to - from, kick: 0.0 }];
        };
        let (last_mark, next_mark) =
            (self.marks[self.marks.partition_point(|&mark| mark <= from) - 1], self.next_mark(from));
        let since_solve = |step: u32| step - (step.saturating_sub(1) / every * every).max(last_mark);
        let half = |steps: u32| f64::from(steps) * self.clock.step / 2.0;
        let (mut legs, mut first) = (Vec::new(), from);
        while first < to {
            let next = ((first / every + 1) * every).min(next_mark);
            let kicks = first == last_mark || first % every == 0;
            let kick = if kicks { half(since_solve(first) + next - first) } else { 0.0 };
            legs.push(Leg { first, steps: next.min(to) - first, kick });
            first = next;
        }
        if to == next_mark {
            legs.push(Leg { first: to, steps: 0, kick: half(since_solve(to)) });
        }
        legs
    }
}

impl Leg {
    /// Whether the self-field is solved first.
    pub fn solves(&self) -> bool {
        self.kick > 0.0
    }

    /// The same steps and kick, in parts of at most `longest` steps.
    pub fn split(self, longest: u32) -> impl Iterator<Item = Self> {
        (0..self.steps.max(1)).step_by(longest as usize).map(move |done| {
            let part = Self { first: self.first + done, steps: longest.min(self.steps - done), kick: 0.0 };
            if done == 0 { Self { steps: part.steps, ..self } } else { part }
        })
    }
}
