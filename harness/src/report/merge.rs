//! Joins the results that are parts of one run.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Results;
use crate::run::Partition;

/// One run for each target. Files that share a name, tier and encoding, but no case, are parts of one.
/// Runs that would still have the same label are called by their files.
pub fn merge(files: Vec<(PathBuf, Results)>) -> Vec<Results> {
    let mut runs = Vec::<(PathBuf, Results)>::new();
    for (path, part) in files {
        match runs.iter_mut().find(|(_, run)| run.goes_with(&part)) {
            Some((_, run)) => run.absorb(part),
            None => runs.push((path, part)),
        }
    }
    let labels: Vec<_> = runs.iter().map(|(_, run)| run.label().to_owned()).collect();
    let named = runs.into_iter().map(|(path, mut run)| {
        run.is_incomplete = !run.missing_partitions().is_empty();
        if labels.iter().filter(|label| *label == run.label()).count() > 1 {
            run.name = Some(path.with_extension("").display().to_string());
        }
        run
    });
    named.collect()
}

impl Results {
    /// The shares of the run that these results lack.
    pub(crate) fn missing_partitions(&self) -> Vec<String> {
        let count = self.partitions.first().map_or(0, |partition| partition.count);
        let all = (1..=count).map(|number| Partition { number, count });
        all.filter(|partition| !self.partitions.contains(partition)).map(String::from).collect()
    }

    fn goes_with(&self, other: &Self) -> bool {
        let ids: HashSet<_> = self.cases.iter().map(|case| &case.id).collect();
        let shares = |run: &Self| run.partitions.first().map(|partition| partition.count);
        (self.label(), self.tier, &self.encoding, shares(self))
            == (other.label(), other.tier, &other.encoding, shares(other))
            && !other.cases.iter().any(|case| ids.contains(&case.id))
    }

    /// Partitions run side by side, so the whole takes as long as the slowest.
    fn absorb(&mut self, part: Self) {
        self.duration_ms = self.duration_ms.max(part.duration_ms);
        self.partitions.extend(part.partitions);
        self.stale.extend(part.stale);
        self.stale.sort();
        self.stale.dedup();
        self.cases.extend(part.cases);
        self.cases.sort_by(|a, b| a.id.cmp(&b.id));
    }
}
