//! The closed classes of English, and the words whose meaning decides what a sentence asserts.

use super::Part;
use crate::tokens::key;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// What is known of a word besides its part of speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// It is a verb in some sentences.
    Verbal,
    /// The lexicon has it, and not as a name.
    Common,
    Be,
    Do,
    PastOnly,
    ParticipleOnly,
    /// A past tense and participle that does not end in "ed".
    Irregular,
    /// Both its plain form and its participle, as "set" is.
    Unchanging,
    /// With no auxiliary and before a preposition, it is passive.
    Passive,
    /// A participle that describes how a thing is, and not what once befell it.
    State,
    /// It takes "to" and a verb.
    Catenative,
    /// What follows is someone's word or belief.
    Reporting,
    Negative,
    Hedge,
    /// The sentence is a condition or rests on one.
    Condition,
    /// A former mayor is no mayor.
    Revoking,
    /// A preposition that can also open a clause.
    Conjunctive,
    /// A phrase that has it means nothing outside its text.
    Deictic,
    /// It can stand within a name, as in "Isle of Man".
    Joint,
    Title,
    /// A name that has it is no person's.
    Institution,
    /// It ends a company's name, and is often left off.
    Corporate,
    Month,
    Time,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Marks(u32);

impl Marks {
    pub const NONE: Self = Self(0);

    pub fn has(self, mark: Mark) -> bool {
        self.0 >> mark as u32 & 1 == 1
    }

    pub fn add(&mut self, mark: Mark) {
        self.0 |= 1 << mark as u32;
    }
}

const DETERMINERS: &str =
    "a all an another any both each every many most no several some such the these this those";
const POSSESSIVES: &str = "her his its my our their your";
const PREPOSITIONS: &str = "about above across after against along alongside among around as at \
    before behind below beside between beyond by despite down during for from in inside into like \
    near of off on onto out outside over since than through throughout toward towards under until \
    up upon via with within without";
const PRONOUNS: &str = "he here him i it me she them there they us we what you";
const SUBORDINATORS: &str =
    "although because how that though when where whereas while whom whose why";
const ADVERBS: &str = "again already also always however just later never not now often once so \
    soon still then thus very yet";
const AUXILIARIES: &str = "are be been being did do does had has have is was were";
const MODALS: &str = "can could may might must shall should will would";

/// These hold whatever the lexicon says.
pub(super) const PARTS: [(Part, &str); 19] = [
    (Part::Determiner, DETERMINERS),
    (Part::Determiner, "either neither"),
    (Part::Possessive, POSSESSIVES),
    (Part::Preposition, PREPOSITIONS),
    (Part::Preposition, "amid beneath except including per unlike versus"),
    (Part::To, "to"),
    (Part::Pronoun, PRONOUNS),
    (
        Part::Pronoun,
        "anyone everyone herself himself itself nobody none nothing someone something themselves",
    ),
    (Part::Relative, "which who"),
    (Part::Subordinator, SUBORDINATORS),
    (Part::Subordinator, "if unless whether whenever whereby whilst"),
    (Part::Coordinator, "and but nor or"),
    (Part::Adverb, ADVERBS),
    (Part::Adverb, "n't n’t earlier longer"),
    (Part::Auxiliary, AUXILIARIES),
    (Part::Auxiliary, "am"),
    (Part::Modal, MODALS),
    (Part::Modal, "cannot ought"),
    (
        Part::Number,
        "one two three four five six seven eight nine ten hundred thousand million billion",
    ),
];

pub(super) const MARKS: [(Mark, &str); 20] = [
    (Mark::Be, "am are be been being is was were became become becomes remain remained remains"),
    (Mark::Do, "did do does"),
    (
        Mark::PastOnly,
        "arose ate became began blew broke came chose drew drove fell flew forgot gave grew knew \
         lay ran rang rode rose sang sank saw spoke stole swam threw took undertook went withdrew \
         wore wrote",
    ),
    (
        Mark::ParticipleOnly,
        "arisen beaten begun blown born borne broken chosen done drawn driven eaten fallen flown \
         forgotten given gone grown hidden known proven ridden risen seen shown spoken stolen sung \
         sunk sworn taken thrown torn undertaken withdrawn worn written",
    ),
    (
        Mark::Irregular,
        "bought bred brought built caught dealt dug fed felt fled fought found got heard held hung kept \
         laid led left lent lost made meant met paid rebuilt said sent shot sold sought spent stood \
         struck stuck swept taught thought told understood won",
    ),
    (
        Mark::Unchanging,
        "beat become broadcast cast come cut hit hurt let put read run set shut split spread",
    ),
    (
        Mark::Passive,
        "built buried composed created designed developed directed educated elected established \
         filmed formed founded held made ordained produced published raised recorded released \
         renamed sold",
    ),
    (
        Mark::State,
        "based called dedicated derived entitled headquartered known located named nicknamed owned \
         situated titled used",
    ),
    (
        Mark::Catenative,
        "able agreed aim aims attempted began begin begins continue continued continues decided \
         designed failed help helped helps hope hoped hopes intended managed need needs order plan \
         planned plans refused started tend tends tried used want wanted wants",
    ),
    (
        Mark::Reporting,
        "add added adds allege alleged alleges argue argued argues assert asserted asserts assume \
         assumed assumes believe believed believes claim claimed claims contend contended contends \
         denied denies deny doubt doubted doubts estimate estimated estimates expect expected \
         expects fear feared fears imagined insist insisted insists predict predicted predicts \
         presumed pretended reported reports reputed rumored rumoured said say saying says \
         speculated suggest suggested suggests supposed suspect suspected suspects tell tells \
         testified think thinks thought told warn warned warns",
    ),
    (Mark::Negative, "cannot few neither never no nobody none nor not nothing n't n’t"),
    (
        Mark::Hedge,
        "allegedly almost apparently arguably barely could erroneously falsely hardly \
         hypothetically incorrectly likely may maybe might mistakenly must nearly ostensibly ought \
         perhaps possibly potentially presumably probably purportedly rarely reportedly reputedly \
         scarcely seem seemed seemingly seems seldom shall should supposedly unlikely \
         unsuccessfully would wrongfully wrongly",
    ),
    (Mark::Condition, "according if suppose supposing unless"),
    (Mark::Revoking, "alleged fictional fictitious former future proposed retired suspected"),
    (Mark::Conjunctive, "after as before since until"),
    (Mark::Deictic, "here latter me my our same us we you your"),
    (Mark::Joint, "& al bin da de del della der di du ibn la le of van von"),
    (
        Mark::Title,
        "capt dame dr dr. gen. gov. miss mr mr. mrs mrs. ms ms. president prof prof. professor rep. \
         rev. sen. senator sir",
    ),
    (
        Mark::Institution,
        "academy agency airlines airport army association avenue award bank bay bridge castle center \
         centre church city club college commission committee company council county court cup \
         department district empire festival force foundation games hall hospital hotel house \
         institute island islands kingdom lake league ministry mountain mountains museum navy \
         network office park party press prize province railway records republic river road school \
         sea service society state states station street studios team times union university \
         valley war",
    ),
    (
        Mark::Corporate,
        "ag co co. corp corp. corporation gmbh group holdings inc inc. labs ltd ltd. plc",
    ),
];

pub(super) const TIMES: &str = "afternoon century day days decade decades evening friday monday month \
    months morning night saturday season sunday thursday today tomorrow tuesday wednesday week \
    weeks year years yesterday";

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Whether it is a word of English grammar, such as "the" or "with", in any case.
pub(crate) fn is_function_word(word: &str) -> bool {
    static KEYS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
        let others = "and but first if nor one or to unless whether which who";
        [
            DETERMINERS,
            POSSESSIVES,
            PREPOSITIONS,
            PRONOUNS,
            SUBORDINATORS,
            ADVERBS,
            AUXILIARIES,
            MODALS,
            others,
        ]
        .iter()
        .flat_map(|list| list.split_whitespace().map(key))
        .collect()
    });
    KEYS.contains(&key(word))
}
