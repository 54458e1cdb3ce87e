//! The list of checks.

rdfq_check::checks! {
    MisspeltWord = "misspelt-word", Warning, "A misspelt word in a label or in prose";
    StraySpace = "stray-space", Warning, "A doubled or no-break space, or white space round text of several lines";
    UnbalancedBracket = "unbalanced-bracket", Warning, "A bracket with no partner";
    MarkupDebris = "markup-debris", Warning, "A tag or wiki markup in plain text";
    MixedScripts = "mixed-scripts", Warning, "A word with a look-alike letter from another alphabet";
    UnicodeVariant = "unicode-variant", Warning, "A form of a character or a dash that splits one value in two";
    DisguisedMissing = "disguised-missing", Warning, "A value such as -999, 1900-01-01 or TBD that stands for none";
    NumberAsText = "number-as-text", Warning, "A number with a currency sign or a unit in its cell";
    DateFormat = "date-format", Warning, "A date that is written otherwise than the rest";
    SerialDate = "serial-date", Warning, "A date as a spreadsheet's count of days";
    LostZeros = "lost-zeros", Warning, "A code that has lost its leading zeros";
    RoundedCode = "rounded-code", Warning, "A code that a spreadsheet has rounded, as in 3.53599E+11";
    StrayFormat = "stray-format", Warning, "A code that lacks the pattern of the rest";
    MalformedEmail = "malformed-email", Warning, "An e-mail address that cannot be one";
    Synonym = "synonym", Warning, "Another word for the same answer, as Y is for yes";
    ScaleSlip = "scale-slip", Warning, "A number that is a power of ten away from its group";
    SignSlip = "sign-slip", Warning, "A negative number among positive ones of its size";
    MisplacedPoint = "misplaced-point", Warning, "Coordinates that are swapped, or far from those of the same place";
    AgainstName = "against-name", Warning, "A number or a link that the words of the entity's name speak against";
    CopiedValue = "copied-value", Warning, "A value that belongs to a sibling";
    MisplacedCell = "misplaced-cell", Warning, "Two cells that are swapped, or a value in another's column";
    NotData = "not-data", Warning, "A row of totals or units, or a repeated header";
}
