//! The way in which a column writes its days.

use super::dates::MONTHS;

/// `Y` is the year; `M` and `D` have two digits, `m` and `d` as many as they need; `b` is the month's
/// name cut short, and `B` its whole name.
const LAYOUTS: [&str; 17] = [
    "Y-M-D", "M/D/Y", "m/d/Y", "D/M/Y", "d/m/Y", "D.M.Y", "d.m.Y", "Y/M/D", "Y.M.D", "D-M-Y",
    "M-D-Y", "D-b-Y", "d-b-Y", "d b Y", "d B Y", "b d, Y", "B d, Y",
];

/// An order of year, month and day, with what stands between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout(&'static str);

impl Layout {
    /// That of four in five cells, each given as its text and as XSD spells it.
    pub fn of(cells: &[(&str, &str)]) -> Option<Self> {
        let fitting = |layout: Self| {
            cells.iter().filter(|(text, day)| layout.write(day).as_deref() == Some(text)).count()
        };
        let counted = LAYOUTS.into_iter().rev().map(|it| (Self(it), fitting(Self(it))));
        let (layout, fitting) = counted.max_by_key(|it| it.1)?;
        (fitting > 0 && 5 * fitting >= 4 * cells.len()).then_some(layout)
    }

    /// `day` is `YYYY-MM-DD`, or there is no result.
    pub fn write(self, day: &str) -> Option<String> {
        let [year, month, day] = *Vec::from_iter(day.split('-')) else { return None };
        let name = MONTHS.get(month.parse::<usize>().ok()?.checked_sub(1)?)?;
        let name = name[..1].to_uppercase() + &name[1..];
        let field = |(at, letter): (usize, char)| match letter {
            'Y' => year,
            'M' => month,
            'D' => day,
            'm' => month.trim_start_matches('0'),
            'd' => day.trim_start_matches('0'),
            'b' => &name[..3],
            'B' => &name,
            _ => &self.0[at..=at],
        };
        (year.len() == 4 && day.len() == 2).then(|| self.0.char_indices().map(field).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_layout_of_most_cells_writes_any_day() {
        let mut cells = vec![("3/14/2020", "2020-03-14"); 4];
        cells.push(("2020-03-15", "2020-03-15"));
        assert_eq!(Layout::of(&cells).unwrap().write("1999-10-05").unwrap(), "10/5/1999");
        assert_eq!(Layout::of(&cells[2..]), None);
        let named = Layout::of(&[("4 March 2020", "2020-03-04")]).unwrap();
        assert_eq!(named.write("1999-10-05").unwrap(), "5 October 1999");
        assert_eq!(named.write("1999-10-05Z"), None);
    }
}
