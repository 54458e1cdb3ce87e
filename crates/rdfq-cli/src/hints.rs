//! The flags for the options that the library's messages advise.
//!
//! A hint is a line of its own. Messages quote the user's data, so they are never rewritten.

use rdfq::internal::advice;

const FLAGS: &[(&str, &str)] = &[
    (advice::AUTOMATIC_ALGORITHM, "--algorithm auto"),
    (advice::BASE, "--base IRI"),
    (advice::DATE_ORDER, "--date-order dmy or --date-order mdy"),
    (advice::DATE_TYPE, "--type COLUMN=date"),
    (advice::DECIMAL_MARK, "--decimal-mark . or --decimal-mark ,"),
    (advice::DELIMITER, "--delimiter CHAR"),
    (advice::ENCODING, "--encoding NAME"),
    (advice::FEWER_VIEWS, "--min-support N or --max-views N"),
    (advice::FORMAT, "--input-format FORMAT"),
    (advice::HEADER_LINE, "--header-line N"),
    (advice::MAX_CANDIDATES, "--max-candidates N"),
    (advice::MAX_SIZE, "--max-size BYTES"),
    (advice::MAX_TERM_LENGTH, "--max-term-length BYTES"),
    (advice::MAX_TERMS, "--max-terms N"),
    (advice::NUMBER_COLUMNS, "--number-repeated-columns"),
    (advice::PAGE_SIZE, "--page-size N"),
    (advice::TRIG, "--input-format trig"),
    (advice::TURTLE, "--input-format turtle"),
];

/// A line for each piece of advice in `message`.
pub fn hints_for(message: &str) -> impl Iterator<Item = String> {
    let given = FLAGS.iter().filter(move |(advice, _)| message.contains(advice));
    given.map(|(advice, flags)| format!("hint: to {advice}, pass {flags}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;

    #[test]
    fn each_piece_of_advice_has_one_hint() {
        let source = include_str!("../../rdfq-core/src/advice.rs");
        let all: Vec<_> =
            source.split("pub const").skip(1).flat_map(|it| it.split('"').nth(1)).collect();
        assert_eq!(all.len(), FLAGS.len());
        all.iter().for_each(|advice| assert_eq!(hints_for(advice).count(), 1, "{advice}"));
    }

    #[test]
    fn each_hinted_flag_exists() {
        let rdfq = crate::Arguments::command();
        let options = rdfq.get_subcommands().flat_map(|command| command.get_arguments());
        let known: Vec<_> = options.filter_map(|option| option.get_long()).collect();
        let words = FLAGS.iter().flat_map(|(_, flags)| flags.split(' '));
        for flag in words.filter_map(|word| word.strip_prefix("--")) {
            assert!(known.contains(&flag), "{flag}");
        }
    }
}
