//! One character added, dropped, changed, or swapped with the next.

#[derive(Clone, Copy)]
pub struct Keystroke<'a> {
    pub old: &'a str,
    pub new: &'a str,
    /// Whether it only adds or drops the last character, as a plural does.
    pub is_ending: bool,
}

impl<'a> Keystroke<'a> {
    pub fn between(meant: &'a str, written: &'a str) -> Option<Self> {
        if meant.len().abs_diff(written.len()) > char::MAX.len_utf8() {
            return None;
        }
        let same = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let start: usize = meant.chars().zip(written.chars()).map_while(same).sum();
        let (old, new) = (&meant[start..], &written[start..]);
        let end: usize = old.chars().rev().zip(new.chars().rev()).map_while(same).sum();
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        let is_one = match [old, new].map(|it| it.chars().take(3).count()) {
            [1, 0] | [0, 1] => true,
            [1, 1] => start + end > 0,
            [2, 2] => old.chars().rev().eq(new.chars()),
            _ => false,
        };
        is_one.then_some(Self {
            old,
            new,
            is_ending: end == 0 && (old.is_empty() || new.is_empty()),
        })
    }

    pub fn is_change(self) -> bool {
        [self.old, self.new].iter().all(|it| it.chars().count() == 1)
    }

    pub fn is_among_digits(self) -> bool {
        self.old.chars().chain(self.new.chars()).all(|c| c.is_ascii_digit())
    }

    /// Whether it is more than a matter of style: of case, signs, spaces, an ending or a number.
    pub fn garbles(self) -> bool {
        self.old.chars().chain(self.new.chars()).any(char::is_alphabetic)
            && !self.is_ending
            && !self.old.eq_ignore_ascii_case(self.new)
    }
}
