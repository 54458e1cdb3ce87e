//! Coordinates that are swapped, have lost a sign, or are far from those of the same place.

use super::median;
use crate::Check;
use crate::column::{Case, Column};
use crate::data::Data;
use rdfq_check::prose::thousands;
use rdfq_check::{Edit, Evidence, Node, Role};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const LATITUDES: [&str; 2] = ["lat", "latitude"];
const FEWEST_IN_A_PLACE: usize = 5;
const KILOMETRES_IN_A_DEGREE: f64 = 111.2;

/// A latitude and a longitude.
type Spot = [f64; 2];

#[derive(Clone, Copy)]
struct Point {
    entity: Node,
    values: [Node; 2],
    spot: Spot,
}

/// In degrees of a great circle.
fn distance(a: Spot, b: Spot) -> f64 {
    let [a, b] = [a, b].map(|it| it.map(f64::to_radians));
    let cosine = a[0].sin() * b[0].sin() + a[0].cos() * b[0].cos() * (a[1] - b[1]).cos();
    cosine.clamp(-1.0, 1.0).acos().to_degrees()
}

fn swapped(spot: Spot) -> Spot {
    [spot[1], spot[0]]
}

/// The points of one place.
struct Cluster {
    centre: Spot,
    /// Half of them are as near as this.
    radius: f64,
}

impl Cluster {
    fn of(points: &[Point]) -> Self {
        let centre = [0, 1].map(|axis| median(points.iter().map(|it| it.spot[axis])));
        Self { centre, radius: median(points.iter().map(|it| distance(it.spot, centre))) }
    }

    fn holds(&self, spot: Spot) -> bool {
        spot[0].abs() <= 90.0 && distance(self.centre, spot) <= 3.0 * self.radius + 1.0
    }

    fn excludes(&self, spot: Spot) -> bool {
        spot[0].abs() > 90.0 || distance(self.centre, spot) > 10.0 * self.radius + 3.0
    }
}

struct Map<'a> {
    data: &'a Data<'a>,
    axes: [&'a Column<'a>; 2],
    points: Vec<Point>,
}

pub(crate) fn doubts(data: &Data<'_>) -> Vec<Evidence> {
    let coordinates = data.columns.iter().filter(|it| it.role == Role::Coordinate);
    let (latitudes, longitudes): (Vec<_>, Vec<_>) =
        coordinates.partition(|it| it.is_named(&LATITUDES));
    let mut doubts = Vec::new();
    for latitude in latitudes {
        let stem = |column: &Column<'_>| column.words.split_last().map(|it| it.1.to_vec());
        for &longitude in longitudes.iter().filter(|it| stem(it) == stem(latitude)) {
            let point = |(entity, _)| {
                let values = [latitude.of(entity)?, longitude.of(entity)?];
                Some(Point {
                    entity,
                    values,
                    spot: [latitude.number(values[0])?, longitude.number(values[1])?],
                })
            };
            let points: Vec<_> = latitude.cells().filter_map(point).collect();
            // Other units than degrees are not judged.
            if 2 * points.iter().filter(|it| it.spot.iter().all(|it| it.abs() <= 180.0)).count()
                > points.len()
            {
                doubts.extend(Map { data, axes: [latitude, longitude], points }.doubts());
            }
        }
    }
    doubts
}

impl Map<'_> {
    fn doubts(&self) -> Vec<Evidence> {
        let mut verdicts = BTreeMap::<Node, Vec<(f64, Vec<Evidence>)>>::new();
        let mut at_home = FxHashMap::<Node, usize>::default();
        let mut places = self.places();
        places.push(("the data".to_owned(), self.points.clone()));
        for (place, points) in places.iter().filter(|it| it.1.len() >= FEWEST_IN_A_PLACE) {
            let cluster = Cluster::of(points);
            let (far, near): (Vec<Point>, Vec<_>) =
                points.iter().partition(|it| cluster.excludes(it.spot));
            let is_mirror = |it: &Point| cluster.holds(swapped(it.spot));
            let has_witness = far.iter().any(is_mirror);
            if self.is_on_the_wrong_side(&cluster, points, has_witness) {
                let reason =
                    format!("{place} lies far from the rest of the data, and beside it if swapped");
                for point in &near {
                    let doubts = self.swap(point, &reason, if has_witness { 0.9 } else { 0.6 });
                    verdicts.entry(point.entity).or_default().push((0.9, doubts));
                }
                far.iter().for_each(|it| _ = at_home.insert(it.entity, usize::MAX));
                continue;
            }
            if points.len() < self.points.len() {
                near.iter().for_each(|it| _ = at_home.entry(it.entity).or_insert(1));
            }
            for point in far.iter().filter(|_| 4 * far.len() <= points.len()) {
                verdicts
                    .entry(point.entity)
                    .or_default()
                    .extend(self.judge(point, place, &cluster, points));
            }
        }
        let best = verdicts.into_iter().filter_map(|(entity, verdicts)| {
            let (chance, doubts) = verdicts.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
            // A point that is at home in one place has a namesake or a wrong link in the other.
            let is_excused = at_home.get(&entity).is_some_and(|&it| it > 1 || chance < 0.9);
            (!is_excused).then_some(doubts)
        });
        best.flatten().collect()
    }

    /// The groups of each column whose values stand for places: their points lie close together.
    fn places(&self) -> Vec<(String, Vec<Point>)> {
        let (whole, mut places) = (Cluster::of(&self.points).radius, Vec::new());
        for column in self.data.groupings(self.axes[0]) {
            let mut groups = BTreeMap::<Node, Vec<Point>>::new();
            for point in &self.points {
                column
                    .of(point.entity)
                    .into_iter()
                    .for_each(|it| groups.entry(it).or_default().push(*point));
            }
            groups.retain(|_, points| points.len() >= FEWEST_IN_A_PLACE);
            if groups.len() > 1
                && median(groups.values().map(|it| Cluster::of(it).radius)) < whole / 3.0
            {
                let named = |(key, points)| (self.data.context.label(key), points);
                places.extend(groups.into_iter().map(named));
            }
        }
        places
    }

    /// Whether a whole place is swapped: it has neighbours only on the other side. Unless a witness of
    /// its own is there already, it must be quite alone, and there must be room for it there.
    fn is_on_the_wrong_side(&self, cluster: &Cluster, own: &[Point], has_witness: bool) -> bool {
        let entities: FxHashSet<_> = own.iter().map(|it| it.entity).collect();
        let neighbours = |spot: Spot, reach: f64| {
            let is_near = |it: &&Point| {
                (it.spot[0] - spot[0]).abs() < reach && distance(it.spot, spot) < reach
            };
            self.points
                .iter()
                .filter(is_near)
                .filter(|it| !entities.contains(&it.entity))
                .take(20)
                .count()
        };
        let (there, mirror) = (neighbours(cluster.centre, 10.0), swapped(cluster.centre));
        match has_witness {
            true => neighbours(mirror, 10.0) > 5 * (1 + there),
            false => {
                there == 0
                    && mirror[0].abs() < 90.0
                    && neighbours(mirror, 5.0) >= 10
                    && neighbours(mirror, 0.5 + cluster.radius) == 0
            }
        }
    }

    fn judge(
        &self,
        point: &Point,
        place: &str,
        cluster: &Cluster,
        fellows: &[Point],
    ) -> Option<(f64, Vec<Evidence>)> {
        let others = format!("the {} other points of {place}", thousands(fellows.len() - 1));
        let is_whole = fellows.len() == self.points.len();
        let is_among = |spot: Spot| {
            cluster.holds(spot)
                && fellows.iter().any(|it| distance(it.spot, spot) < 1.0 + cluster.radius / 2.0)
        };
        if is_among(swapped(point.spot)) {
            return Some((0.9, self.swap(point, &format!("swapped, it lies among {others}"), 0.9)));
        }
        let case = |claim: &str, reason: &str, chance, new| Case {
            check: Check::MisplacedPoint,
            claim: claim.to_owned(),
            reason: reason.to_owned(),
            chance,
            new,
        };
        let doubts =
            |axis: usize, case| self.axes[axis].doubts([(point.entity, point.values[axis])], &case);
        for axis in 0..2 {
            let mut flipped = point.spot;
            flipped[axis] = -flipped[axis];
            if is_among(flipped) {
                let text = self.data.context.text(point.values[axis]);
                let text = text.strip_prefix('-').map_or_else(|| format!("-{text}"), str::to_owned);
                let new = Some(self.axes[axis].like(point.values[axis], &text));
                let reason = format!("with the other sign, it lies among {others}");
                // With no place to go by, it may be the one point of another continent.
                let chance = if is_whole { 0.4 } else { 0.9 };
                return Some((
                    chance,
                    doubts(axis, case("A coordinate has the wrong sign", &reason, chance, new)),
                ));
            }
        }
        let away = distance(cluster.centre, point.spot);
        let is_alone =
            fellows.iter().filter(|it| distance(it.spot, point.spot) < away / 4.0).nth(1).is_none();
        let (chance, reason) = match point.spot {
            [latitude, _] if latitude.abs() > 90.0 => (0.9, "no latitude is beyond 90".to_owned()),
            [0.0, 0.0] => (0.9, "0, 0 is what a failed look-up gives".to_owned()),
            _ if is_whole || !is_alone => return None,
            _ => (
                0.6,
                format!(
                    "it is {} km from {others}",
                    thousands((away * KILOMETRES_IN_A_DEGREE) as usize)
                ),
            ),
        };
        let of_axis = |axis| {
            doubts(axis, case("A point is far from the rest of its place", &reason, chance, None))
        };
        let is_off = |&axis: &usize| (point.spot[axis] - cluster.centre[axis]).abs() > away / 5.0;
        Some((chance, (0..2).filter(is_off).flat_map(of_axis).collect()))
    }

    fn swap(&self, point: &Point, reason: &str, chance: f64) -> Vec<Evidence> {
        let edit = |axis: usize| {
            let (column, own) = (self.axes[axis], point.values[axis]);
            let new = column.like(own, self.data.context.text(point.values[1 - axis]));
            Edit::replace(column.fact((point.entity, own)), new)
        };
        let doubt = |axis: usize| {
            let cell = (point.entity, point.values[axis]);
            let doubt = self.axes[axis].doubt(
                Check::MisplacedPoint,
                "Latitude and longitude are swapped",
                cell,
                chance,
            );
            doubt.with_reason(reason).with_edit(edit(0)).with_edit(edit(1))
        };
        vec![doubt(0), doubt(1)]
    }
}
