//! Gives a column the type that nearly all its cells have.

use super::{RawColumn, TYPED, dates, numbers};
use crate::Term;
use crate::advice::{DATE_ORDER, DATE_TYPE, DECIMAL_MARK};
use crate::placeholder::says_nothing;
use crate::read::problems::excerpt;
use crate::read::{ColumnType, DateOrder, Options};
use crate::term::TermRef;
use crate::value::Value;
use crate::vocabulary::xsd;

const MARKS: [char; 2] = ['.', ','];
const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];
/// These stay values, but are usual in a column of any type, so they are no evidence against one.
const NEUTRAL: &[&str] = &["na", "nan", "none", "unknown", "-", "inf", "-inf"];

/// How the cells of a column fare under two rival conventions.
#[derive(Default)]
struct Rivals<'a> {
    fitting: [usize; 2],
    /// The cells that fit both, with two meanings.
    doubtful: usize,
    first_doubtful: Option<(&'a str, u64)>,
}

impl<'a> Rivals<'a> {
    fn add(&mut self, readings: [Option<&String>; 2], (text, count, line): (&'a str, usize, u64)) {
        for (fitting, reading) in self.fitting.iter_mut().zip(readings) {
            *fitting += if reading.is_some() { count } else { 0 };
        }
        if matches!(readings, [Some(one), Some(other)] if one != other) {
            self.doubtful += count;
            self.first_doubtful.get_or_insert((text, line));
        }
    }

    fn best(&self) -> usize {
        self.fitting[0].max(self.fitting[1])
    }

    fn winner(&self) -> Option<usize> {
        (self.fitting[0] != self.fitting[1]).then(|| usize::from(self.fitting[1] > self.fitting[0]))
    }
}

/// Counts of a column's cells.
#[derive(Default)]
pub(super) struct Survey<'a> {
    telling: usize,
    numbers: Rivals<'a>,
    /// Under each decimal mark, whether any number has a fraction, and whether any has an exponent.
    breadth: [(bool, bool); 2],
    padded: usize,
    distinct_padded: usize,
    dates: Rivals<'a>,
    with_time: usize,
    without_century: usize,
    booleans: usize,
    times: usize,
    /// Whether any cell is text, whose type its file does not state.
    has_text: bool,
    /// Under each order, whether any date is not the first of its month.
    has_other_days: [bool; 2],
    years: std::collections::BTreeSet<String>,
}

/// The term of a cell whose file states its type.
pub(super) fn stated(text: &str) -> Option<TermRef<'_>> {
    text.strip_prefix(TYPED).map(TermRef::from_key)
}

pub(super) fn survey(column: &RawColumn) -> Survey<'_> {
    let mut survey = Survey::default();
    for cell @ (text, count, _) in column.distinct() {
        if let Some(term) = stated(text) {
            survey.add_stated(term.datatype().unwrap_or_default(), count);
            continue;
        }
        survey.has_text = true;
        let is_neutral = NEUTRAL.iter().any(|neutral| neutral.eq_ignore_ascii_case(text));
        if is_neutral || says_nothing(text) {
            continue;
        }
        survey.telling += count;
        let read = MARKS.map(|mark| numbers::parse(text, mark));
        if read.iter().any(Option::is_some) {
            survey.numbers.add(read.each_ref().map(|read| Some(&read.as_ref()?.0)), cell);
            for (breadth, read) in survey.breadth.iter_mut().zip(read) {
                breadth.0 |= matches!(read, Some((_, ColumnType::Decimal)));
                breadth.1 |= matches!(read, Some((_, ColumnType::Double)));
            }
            survey.padded += if numbers::is_padded(text) { count } else { 0 };
            survey.distinct_padded += usize::from(numbers::is_padded(text));
            continue;
        }
        let read = ORDERS.map(|order| dates::parse(text, order));
        survey.dates.add(read.each_ref().map(|date| Some(&date.as_ref()?.spelling)), cell);
        for (has_other, date) in survey.has_other_days.iter_mut().zip(&read) {
            *has_other |= date.as_ref().is_some_and(|it| it.spelling.get(8..10) != Some("01"));
        }
        if let Some(date) = read.iter().flatten().next() {
            survey
                .years
                .extend(date.spelling.get(..4).filter(|_| survey.years.len() < 2).map(Into::into));
            survey.with_time += if date.datatype == xsd::DATE_TIME { count } else { 0 };
            survey.without_century += if date.lacks_century { count } else { 0 };
        }
        survey.booleans += if boolean(text).is_some() { count } else { 0 };
        survey.times += if is_time(text) { count } else { 0 };
    }
    survey
}

fn boolean(text: &str) -> Option<&'static str> {
    ["true", "false"].into_iter().find(|truth| truth.eq_ignore_ascii_case(text))
}

fn is_time(text: &str) -> bool {
    Value::parse(text, xsd::TIME) != Value::IllTyped
}

impl Survey<'_> {
    fn add_stated(&mut self, datatype: &str, count: usize) {
        self.telling += count;
        match datatype {
            xsd::INTEGER | xsd::DECIMAL | xsd::DOUBLE => {
                self.numbers.fitting = self.numbers.fitting.map(|it| it + count);
                self.breadth = self
                    .breadth
                    .map(|it| (it.0 || datatype == xsd::DECIMAL, it.1 || datatype == xsd::DOUBLE));
            }
            xsd::DATE | xsd::DATE_TIME => {
                self.dates.fitting = self.dates.fitting.map(|it| it + count);
                self.with_time += if datatype == xsd::DATE_TIME { count } else { 0 };
            }
            xsd::BOOLEAN => self.booleans += count,
            xsd::TIME => self.times += count,
            _ => {}
        }
    }

    /// The order in which its dates are the first of each month, through more than one year.
    fn monthly_order(&self) -> Option<usize> {
        let is_clear = self.has_other_days[0] != self.has_other_days[1] && self.years.len() > 1;
        is_clear.then_some(usize::from(self.has_other_days[0]))
    }

    /// Nine in ten, or in a small table all but one.
    fn is_nearly_all(&self, cells: usize) -> bool {
        cells > 0 && (cells * 10 >= self.telling * 9 || (cells >= 4 && cells + 1 == self.telling))
    }

    fn is_numeric(&self) -> bool {
        let has_codes = self.padded * 100 >= self.telling || self.distinct_padded >= 3;
        self.is_nearly_all(self.numbers.best()) && !has_codes
    }

    fn is_dated(&self) -> bool {
        self.is_nearly_all(self.dates.best() - self.without_century.min(self.dates.best()))
    }
}

/// The conventions on which a table's columns agree, as far as their own cells settle them.
#[derive(Clone, Copy)]
pub(super) struct Conventions {
    mark: Option<usize>,
    order: Option<usize>,
}

impl Conventions {
    pub fn of(surveys: &[Survey<'_>]) -> Self {
        fn agreed(mut winners: impl Iterator<Item = usize>) -> Option<usize> {
            winners.next().filter(|&first| winners.all(|other| other == first))
        }
        let (numeric, dated) =
            (surveys.iter().filter(|s| s.is_numeric()), surveys.iter().filter(|s| s.is_dated()));
        Self {
            mark: agreed(numeric.filter_map(|survey| survey.numbers.winner())),
            order: agreed(dated.filter_map(|survey| survey.dates.winner())),
        }
    }
}

/// A cell that can be read in two ways.
pub(super) struct Doubt {
    pub line: u64,
    pub cause: String,
}

#[derive(Clone, Copy)]
pub(super) struct Typing {
    pub column_type: ColumnType,
    is_stated: bool,
    has_text: bool,
    /// `None` where nothing settles it; then a cell that depends on it stays text.
    mark: Option<char>,
    order: Option<DateOrder>,
}

impl Typing {
    pub fn choose(
        survey: &Survey<'_>,
        stated: Option<ColumnType>,
        table: Conventions,
        options: &Options,
    ) -> Result<Self, Doubt> {
        // With nothing against it, `1.234` is what it is to every program.
        let has_point = survey.numbers.first_doubtful.is_some_and(|(text, _)| text.contains('.'));
        let mark = survey.numbers.winner().or(table.mark).or(has_point.then_some(0));
        let mark = options.decimal_mark.or(mark.map(|mark| MARKS[mark]));
        let order = survey
            .dates
            .winner()
            .or(table.order)
            .or(survey.monthly_order())
            .map(|order| ORDERS[order]);
        let order = options.date_order.or(order);
        let column_type = stated.unwrap_or(match survey.breadth[usize::from(mark == Some(','))] {
            (_, true) if survey.is_numeric() => ColumnType::Double,
            (true, _) if survey.is_numeric() => ColumnType::Decimal,
            _ if survey.is_numeric() => ColumnType::Integer,
            _ if survey.is_dated() && 2 * survey.with_time > survey.telling => ColumnType::DateTime,
            _ if survey.is_dated() => ColumnType::Date,
            _ if survey.is_nearly_all(survey.booleans) => ColumnType::Boolean,
            _ if survey.is_nearly_all(survey.times) => ColumnType::Time,
            _ => ColumnType::Text,
        });
        let unsettled = match column_type {
            ColumnType::Integer | ColumnType::Decimal | ColumnType::Double if mark.is_none() => {
                Some((&survey.numbers, "a decimal comma or a thousands separator", DECIMAL_MARK))
            }
            ColumnType::Date | ColumnType::DateTime if order.is_none() => {
                Some((&survey.dates, "its day or its month first", DATE_ORDER))
            }
            _ => None,
        };
        // One cell in a hundred is dirt, which must not stop a load.
        if let Some((rivals, choice, advice)) = unsettled
            && let Some((text, line)) = rivals.first_doubtful
            && rivals.doubtful * 100 > survey.telling
        {
            return Err(Doubt {
                line,
                cause: format!("`{}` could have {choice}; {advice}", excerpt(text)),
            });
        }
        Ok(Self {
            column_type,
            is_stated: stated.is_some(),
            has_text: survey.has_text,
            mark,
            order,
        })
    }

    /// Why a column that looks typed is text.
    pub fn note(self, survey: &Survey<'_>) -> Option<String> {
        let is_text = self.column_type == ColumnType::Text && !self.is_stated;
        (is_text && survey.is_nearly_all(survey.dates.best())).then(|| {
            format!(
                "was read as text, because its years have two digits; to read them as 1969 to \
             2068, {DATE_TYPE}",
            )
        })
    }

    /// A cell that does not fit its column's type is a string.
    pub fn term(self, text: &str) -> Term {
        let Some(own) = stated(text) else {
            return self.typed(text).unwrap_or_else(|| Term::string(text));
        };
        let is_number = matches!(own.datatype(), Some(xsd::INTEGER | xsd::DECIMAL | xsd::DOUBLE));
        let plain = Self { mark: if is_number { Some('.') } else { self.mark }, ..self };
        match self.column_type {
            ColumnType::Text if self.is_stated || self.has_text => Term::string(own.text()),
            _ if self.is_stated => plain.term(own.text()),
            _ if is_number => plain.typed(own.text()).unwrap_or_else(|| own.to_term()),
            _ => own.to_term(),
        }
    }

    fn typed(self, text: &str) -> Option<Term> {
        let number = |widest: &[ColumnType], datatype| {
            let (spelling, kind) = settle(self.mark, MARKS, |mark| numbers::parse(text, mark))?;
            let fits = widest.contains(&kind) && (self.is_stated || !numbers::is_padded(text));
            fits.then(|| Term::typed(&spelling, datatype))
        };
        let nested = [ColumnType::Integer, ColumnType::Decimal, ColumnType::Double];
        match self.column_type {
            ColumnType::Text => None,
            ColumnType::Integer => number(&nested[..1], xsd::INTEGER),
            ColumnType::Decimal => number(&nested[..2], xsd::DECIMAL),
            ColumnType::Double => number(&nested, xsd::DOUBLE),
            ColumnType::Boolean => {
                let digit = ["0", "1"].into_iter().find(|&digit| self.is_stated && digit == text);
                Some(Term::typed(boolean(text).or(digit)?, xsd::BOOLEAN))
            }
            ColumnType::Time => is_time(text).then(|| Term::typed(text, xsd::TIME)),
            ColumnType::Date | ColumnType::DateTime => settle(self.order, ORDERS, |order| {
                let date =
                    dates::parse(text, order).filter(|d| self.is_stated || !d.lacks_century)?;
                Some(Term::typed(&date.spelling, date.datatype))
            }),
        }
    }
}

/// The reading under the convention chosen or, with none, the one that both give.
fn settle<C, T: PartialEq>(
    chosen: Option<C>,
    both: [C; 2],
    read: impl Fn(C) -> Option<T>,
) -> Option<T> {
    if let Some(convention) = chosen {
        return read(convention);
    }
    let [one, other] = both.map(read);
    one.filter(|one| Some(one) == other.as_ref())
}
