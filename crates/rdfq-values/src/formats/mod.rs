//! Values that are written otherwise than the rest of their column.

pub(crate) mod amounts;
pub(crate) mod answers;
pub(crate) mod dates;
pub(crate) mod digits;
pub(crate) mod emails;
pub(crate) mod patterns;

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}
