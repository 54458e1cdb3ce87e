//! For each query, the weight of the points that match it on every axis.

use super::Meter;
use rdfq_core::internal::Stop;

/// The coordinates of the queries and then of the points, and how they must compare.
pub(super) enum Axis {
    Same(Vec<u32>),
    /// The query's coordinate is at most the point's.
    AtMost(Vec<u32>),
}

/// Items are numbered as the coordinates are: queries first.
pub(super) struct Points<'a> {
    weights: &'a [i64],
    totals: Vec<i64>,
    meter: &'a Meter<'a>,
}

impl<'a> Points<'a> {
    pub fn count(
        query_count: usize,
        weights: &'a [i64],
        mut axes: Vec<Axis>,
        meter: &'a Meter<'a>,
    ) -> Result<Vec<i64>, Stop> {
        axes.sort_by_key(|axis| matches!(axis, Axis::AtMost(_)));
        let mut points = Self { weights, totals: vec![0; query_count], meter };
        points.solve(&mut (0..(query_count + weights.len()) as u32).collect::<Vec<_>>(), &axes)?;
        Ok(points.totals)
    }

    /// The weight of a point, or `None` for a query.
    fn weight(&self, item: u32) -> Option<i64> {
        (item as usize).checked_sub(self.totals.len()).map(|point| self.weights[point])
    }

    fn solve(&mut self, items: &mut [u32], axes: &[Axis]) -> Result<(), Stop> {
        let query_count = items.iter().filter(|&&item| self.weight(item).is_none()).count();
        if query_count == 0 || query_count == items.len() {
            return Ok(());
        }
        self.meter.spend(items.len())?;
        let Some((Axis::Same(coordinates) | Axis::AtMost(coordinates), later_axes)) =
            axes.split_first()
        else {
            let total: i64 = items.iter().filter_map(|&item| self.weight(item)).sum();
            for &item in items.iter() {
                if let Some(query_total) = self.totals.get_mut(item as usize) {
                    *query_total += total;
                }
            }
            return Ok(());
        };
        // On a tie the query has the lower number, so every point that matches it comes after it.
        sort_by(items, coordinates);
        match axes {
            [Axis::Same(_), ..] => {
                let mut runs =
                    items.chunk_by_mut(|&x, &y| coordinates[x as usize] == coordinates[y as usize]);
                runs.try_for_each(|run| self.solve(run, later_axes))?;
            }
            [_] => self.sweep(items),
            [_, Axis::AtMost(second)] => self.sweep_with_tree(items, second),
            _ => self.divide(items, later_axes)?,
        }
        Ok(())
    }

    fn sweep(&mut self, sorted: &[u32]) {
        let mut passed = 0;
        for &item in sorted.iter().rev() {
            match self.weight(item) {
                Some(weight) => passed += weight,
                None => self.totals[item as usize] += passed,
            }
        }
    }

    /// As [`sweep`](Self::sweep), with the points passed so far in a Fenwick tree over `second`.
    fn sweep_with_tree(&mut self, sorted: &[u32], second: &[u32]) {
        let mut highest_first: Vec<u64> = (0u32..)
            .zip(sorted)
            .map(|(position, &item)| u64::from(!second[item as usize]) << 32 | u64::from(position))
            .collect();
        highest_first.sort_unstable();
        let mut ranks = vec![0; sorted.len()];
        let mut rank_count = 0;
        for tied in highest_first.chunk_by(|x, y| x >> 32 == y >> 32) {
            rank_count += 1;
            tied.iter().for_each(|&entry| ranks[entry as u32 as usize] = rank_count);
        }
        let mut tree = vec![0; rank_count + 1];
        for (&item, mut node) in sorted.iter().zip(ranks).rev() {
            let weight = self.weight(item);
            while (1..=rank_count).contains(&node) {
                let lowest_bit = 1 << node.trailing_zeros();
                if let Some(weight) = weight {
                    tree[node] += weight;
                    node += lowest_bit;
                } else {
                    self.totals[item as usize] += tree[node];
                    node -= lowest_bit;
                }
            }
        }
    }

    /// The queries of the lower half match the points of the upper half on this axis.
    fn divide(&mut self, sorted: &[u32], later_axes: &[Axis]) -> Result<(), Stop> {
        if sorted.len() < 2 {
            return Ok(());
        }
        let (lower, upper) = sorted.split_at(sorted.len() / 2);
        let queries = lower.iter().filter(|&&item| self.weight(item).is_none());
        let points = upper.iter().filter(|&&item| self.weight(item).is_some());
        self.solve(&mut queries.chain(points).copied().collect::<Vec<_>>(), later_axes)?;
        self.divide(lower, later_axes)?;
        self.divide(upper, later_axes)
    }
}

fn sort_by(items: &mut [u32], coordinates: &[u32]) {
    let mut keys: Vec<_> = items
        .iter()
        .map(|&item| u64::from(coordinates[item as usize]) << 32 | u64::from(item))
        .collect();
    keys.sort_unstable();
    items.iter_mut().zip(keys).for_each(|(item, key)| *item = key as u32);
}
