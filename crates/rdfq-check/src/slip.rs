//! The small edit that turns one text into another.

use smallvec::{SmallVec, smallvec};

/// The most characters that one edit may take out, and put in.
const MOST_REMOVED: usize = 3;
const MOST_INSERTED: usize = 4;
/// What stands for the inserted text of the edits that insert nothing new.
const RECASED: &str = "\0case";
const TRANSPOSED: &str = "\0swap";

/// One stretch replaced, or up to two characters replaced wherever they occur: a faulty key or
/// encoding strikes again and again, and is one slip.
#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    /// What each edit wrote.
    pub inserted: SmallVec<[Box<str>; 1]>,
    /// The chance that edits strike just where these did.
    placement: f64,
    /// How far it could be an honest variation instead, from 0 to 1.
    honesty: f64,
    /// Whether it is one character added, dropped, changed, or swapped with the next.
    pub is_single: bool,
}

impl Slip {
    /// The slip by which `meant` became `written`, if they differ by one.
    pub fn between(meant: &str, written: &str) -> Option<Self> {
        if meant == written || meant.len().abs_diff(written.len()) > 4 * MOST_INSERTED {
            return None;
        }
        // Any digit may follow any other, so a wrong one never looks misspelt.
        let [plain_meant, plain_written] =
            [meant, written].map(|it| it.bytes().filter(|byte| !byte.is_ascii_digit()));
        if plain_meant.eq(plain_written) {
            return None;
        }
        if meant.eq_ignore_ascii_case(written) {
            return Some(Self {
                inserted: smallvec![RECASED.into()],
                placement: 1.0,
                honesty: 1.0,
                is_single: false,
            });
        }
        let slip = Self::by_substitution(meant, written)
            .or_else(|| Self::in_one_stretch(meant, written, false))?;
        Some(Self { honesty: honesty(meant.as_bytes(), written.as_bytes()), ..slip })
    }

    /// A quick test, which every two texts with a slip between them pass.
    #[doc(hidden)]
    pub fn may_lie_between(meant: &str, written: &str) -> bool {
        let ([one, other], gap) =
            ([meant, written].map(str::as_bytes), meant.len().abs_diff(written.len()));
        if gap > 4 * MOST_INSERTED {
            return false;
        }
        // Texts of two lengths in ASCII can differ only in one stretch.
        let same = |(a, b): &(&u8, &u8)| a == b;
        let start = one.iter().zip(other).take_while(same).count();
        let end = one.iter().rev().zip(other.iter().rev()).take_while(same).count();
        gap == 0
            || one.len() <= start + end + MOST_REMOVED
            || !meant.is_ascii()
            || !written.is_ascii()
    }

    /// The one character, a digit too, by which `written` has lost the fixed form that `meant` has.
    pub fn out_of_form(meant: &str, written: &str) -> Option<Self> {
        Self::in_one_stretch(meant, written, true).filter(|slip| slip.is_single)
    }

    /// Whether it only changes case.
    pub fn is_recased(&self) -> bool {
        self.inserted.iter().all(|text| **text == *RECASED)
    }

    fn by_substitution(meant: &str, written: &str) -> Option<Self> {
        let mut edits = SmallVec::<[(char, char); 2]>::new();
        let (mut length, mut struck) = (0usize, 0);
        let mut rest = written.chars();
        for from in meant.chars() {
            let to = rest.next()?;
            length += 1;
            struck += usize::from(from != to);
            if from != to && !edits.contains(&(from, to)) {
                if edits.len() == edits.inline_size() {
                    return None;
                }
                edits.push((from, to));
            }
        }
        let is_transposition = matches!(edits[..], [(a, b), (c, d)] if (a, b) == (d, c));
        if rest.next().is_some() || is_transposition || 5 * struck > 3 * length {
            return None;
        }
        let place = 1.0 / length.min(16) as f64;
        let placement = if edits.len() == 1 { place } else { 0.1 * place * place };
        Some(Self {
            inserted: edits.iter().map(|(_, to)| to.to_string().into()).collect(),
            placement,
            honesty: 1.0,
            is_single: struck == 1,
        })
    }

    fn in_one_stretch(meant: &str, written: &str, has_form: bool) -> Option<Self> {
        let same = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let start: usize = meant.chars().zip(written.chars()).map_while(same).sum();
        let (old, new) = (&meant[start..], &written[start..]);
        let end: usize = old.chars().rev().zip(new.chars().rev()).map_while(same).sum();
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        let [removed, inserted] = [old, new].map(|text| text.chars().count());
        if removed > MOST_REMOVED || inserted > MOST_INSERTED || start + end < removed.max(2) {
            return None;
        }
        // What stands beside a number qualifies it: "c. 1920" and "1920s" are not "1920".
        let is_digit = |c: char| c.is_ascii_digit();
        let [follows, precedes] =
            [meant[..start].ends_with(is_digit), meant[meant.len() - end..].starts_with(is_digit)];
        let is_qualifier = old.is_empty() && follows != precedes && !new.trim().is_empty();
        // So does a word beside a name: "N. Miami" is not "Miami".
        let has_word = |text: &str| text.contains(' ') && text.contains(char::is_alphanumeric);
        let is_last_word = |text: &str| {
            end == 0
                && text.chars().filter(|c| c.is_alphabetic()).count() >= 2
                && !meant[..start].ends_with(char::is_alphanumeric)
        };
        let is_refined = removed.min(inserted) == 0
            && [old, new].into_iter().any(|it| has_word(it) || is_last_word(it));
        if is_refined
            || !has_form && (is_qualifier || old.contains(is_digit) && removed != inserted)
        {
            return None;
        }
        let place = if end == 0 { 0.25 } else { 1.0 / meant.chars().count().min(16) as f64 };
        if removed == 2 && old.chars().rev().eq(new.chars()) {
            return Some(Self {
                inserted: smallvec![TRANSPOSED.into()],
                placement: place,
                honesty: 1.0,
                is_single: true,
            });
        }
        let placement = place * 0.03f64.powi(removed.saturating_sub(1) as i32);
        Some(Self {
            inserted: smallvec![new.into()],
            placement,
            honesty: 1.0,
            is_single: removed.max(inserted) == 1,
        })
    }

    /// The chance that a misspelling is this one, given that of each text that it inserts.
    pub fn chance(&self, chance_of_text: impl Fn(&str) -> f64) -> f64 {
        self.placement * self.inserted.iter().map(|text| chance_of_text(text)).product::<f64>()
    }

    /// The chance that an honest variation on the text is this one.
    pub fn chance_as_variant(&self) -> f64 {
        self.honesty * self.chance(Self::chance_of_text)
    }

    /// The chance that an edit inserts `text`, before anything is learned of the data.
    pub fn chance_of_text(text: &str) -> f64 {
        match text {
            "" | RECASED | TRANSPOSED => 0.1,
            _ => 0.5 * 0.02f64.powi(text.chars().count() as i32),
        }
    }
}

/// Short names differ by a letter, and any texts by an ending, a capital or a sign. But a long text
/// seldom turns into another by a letter inside a word.
fn honesty(meant: &[u8], written: &[u8]) -> f64 {
    const SHORT: f64 = 6.0;
    let start = meant.iter().zip(written).take_while(|(a, b)| a == b).count();
    let (old, new) = (&meant[start..], &written[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let is_inside = |text: &[u8]| {
        text.get(..=text.len() - end)
            .is_some_and(|it| it.len() <= 3 && it.iter().all(u8::is_ascii_lowercase))
    };
    if is_inside(old) && is_inside(new) {
        (SHORT / meant.len() as f64).min(1.0).powi(3)
    } else {
        1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_turns_no_slip_away() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || {
            String::from_iter(
                (0..random.usize(..9)).flat_map(|_| random.choice(['a', 'a', 'A', '1', 'é'])),
            )
        };
        for (meant, written) in (0..50_000).map(|_| (text(), text())) {
            let slip = Slip::between(&meant, &written).or(Slip::out_of_form(&meant, &written));
            assert!(slip.is_none() || Slip::may_lie_between(&meant, &written), "{meant} {written}");
        }
    }

    #[test]
    fn a_slip_is_one_small_or_repeated_edit() {
        for (meant, written, inserted) in [
            ("cherokee", "chxrokxx", Some("x")),
            ("Zürich", "ZÃ¼rich", Some("Ã¼")),
            ("London", "Lodnon", Some(TRANSPOSED)),
            ("London", "LONDON", Some(RECASED)),
            ("London", "Londn", Some("")),
            ("O'Hara", "O''Hara", Some("'")),
            ("London", "Lisbon", Some("isb")),
            ("London", "Paris", None),
            ("1920", "c. 1920", None),
            ("1920", "1920s", None),
            ("1972", "09/72", None),
            ("Miami", "N. Miami", None),
            ("Red+", "Red+Blue", None),
            ("M", "S", None),
            ("35233", "35238", None),
        ] {
            let slip = Slip::between(meant, written);
            assert_eq!(slip.map(|slip| slip.inserted.concat()).as_deref(), inserted, "{written}");
        }
    }
}
