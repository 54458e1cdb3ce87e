//! English sentences as tagged words and flat phrases, and the names that they refer back to.

mod lexicon;
mod lists;
pub(crate) mod literals;
mod phrases;
mod referents;
mod tagger;
mod words;

pub(crate) use lists::{Mark, is_function_word};
pub(crate) use phrases::{Head, Kind, Sentence};
pub(crate) use referents::{Named, Referents, Sort};
pub(crate) use words::{Form, Part, Word};
