//! When a call has heard enough: the policy on refusals and on runs of like failures, apart from any request.

use super::miss::Halt;
use crate::failure::{Code, Failure};

/// A second refusal shows that the cool-down did not help.
const MAX_REFUSALS: usize = 2;
/// A ban, a login page or a dead proxy fails every link alike. A few bad links in a row are not yet that.
const MAX_LIKE_FAILURES: usize = 5;

#[derive(Default)]
pub struct Tally {
    refusals: usize,
    /// The last failure, and how many in a row had its code.
    run: Option<(Failure, usize)>,
}

impl Tally {
    pub fn note_success(&mut self) {
        self.run = None;
    }

    /// Tells whether the site is to be left alone for a while.
    pub fn note_failure(&mut self, failure: &Failure, is_refusal: bool) -> bool {
        let alike = self.run.take().filter(|(last, _)| last.code == failure.code).map_or(0, |(_, count)| count) + 1;
        self.run = Some((failure.clone(), alike));
        // A link without `chksm` is sent to verification whatever the pace, so one alone says nothing about the pace.
        let counts = is_refusal && (failure.code != Code::MissingChksm || alike > 1);
        self.refusals += usize::from(counts);
        counts
    }

    pub fn halt(&self) -> Option<Halt> {
        let run = self.run.as_ref().filter(|(last, alike)| *alike >= MAX_LIKE_FAILURES && !last.code.is_lasting());
        (self.refusals >= MAX_REFUSALS).then_some(Halt::Refused).or_else(|| Some(Halt::Failing(run?.0.clone())))
    }
}

#[cfg(test)]
mod tests {
    use super::Code::{Blocked, Deleted, HttpError, MissingChksm, Network};
    use super::*;

    /// The cool-downs that these answers cause, and whether the call then halts. None is a success.
    fn outcome(answers: &[Option<Code>]) -> (usize, bool) {
        let (mut tally, mut cool_downs) = (Tally::default(), 0);
        for answer in answers {
            match *answer {
                Some(code) => {
                    cool_downs +=
                        usize::from(tally.note_failure(&Failure::new(code, ""), matches!(code, Blocked | MissingChksm)))
                }
                None => tally.note_success(),
            }
        }
        (cool_downs, tally.halt().is_some())
    }

    #[test]
    fn each_series_of_answers_has_its_consequence() {
        let (blocked, bare, error) = (Some(Blocked), Some(MissingChksm), Some(HttpError));
        for (answers, expected) in [
            (vec![blocked], (1, false)),
            (vec![blocked, None, blocked], (2, true)),
            (vec![bare, None, bare], (0, false)),
            (vec![bare, bare], (1, false)),
            (vec![bare, bare, bare], (2, true)),
            (vec![error; 4], (0, false)),
            (vec![error; 5], (0, true)),
            (vec![error, error, None, error, error, error], (0, false)),
            (vec![error, error, Some(Network), error, error, error], (0, false)),
            (vec![Some(Deleted); 50], (0, false)),
        ] {
            assert_eq!(outcome(&answers), expected, "{answers:?}");
        }
    }
}
