//! The words in which messages advise an option. A program that has its own name for the option,
//! as the command has a flag, knows the advice by these words.
#![allow(missing_docs, reason = "internal")]

pub const AUTOMATIC_ALGORITHM: &str = "use the automatic algorithm";
pub const BASE: &str = "set another base IRI";
pub const DATE_ORDER: &str = "set the date order";
pub const DATE_TYPE: &str = "set the column's type to date";
pub const DECIMAL_MARK: &str = "set the decimal mark";
pub const DELIMITER: &str = "set another delimiter";
pub const ENCODING: &str = "set the encoding";
pub const FEWER_VIEWS: &str = "raise the minimum support or the limit on views";
pub const FORMAT: &str = "name the format of the input";
pub const HEADER_LINE: &str = "set the header line";
pub const MAX_CANDIDATES: &str = "raise the limit on candidates";
pub const MAX_SIZE: &str = "raise the limit on the expanded size";
pub const MAX_TERM_LENGTH: &str = "raise the limit on a term's length";
pub const MAX_TERMS: &str = "raise the limit on terms";
pub const NUMBER_COLUMNS: &str = "have repeated columns numbered";
pub const PAGE_SIZE: &str = "raise the page size";
pub const TRIG: &str = "set the input format to TriG";
pub const TURTLE: &str = "set the input format to Turtle";
