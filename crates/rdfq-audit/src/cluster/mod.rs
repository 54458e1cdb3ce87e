//! An audit of a graph that no one process holds.
//!
//! Each subject has a home among some numbered pieces, by a hash of its name. A piece is thus a
//! uniform sample of the entities, and with a little about their neighbours the ordinary detectors
//! can judge them. Entities that may break a rule together visit one piece. Only the evidence comes
//! back to the caller, with the triples that it speaks of.
//!
//! The work is rounds of tasks that take letters and give letters. A [`Cluster`] only delivers them.

mod conclusion;
mod job;
mod judging;
mod letter;
mod neighbours;
mod piece;
mod visits;

pub use letter::Post;
pub use piece::deal;

use crate::Report;
use job::{Job, Scope};
use letter::Letter;
use rdfq_core::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Runs [`work`] once for each piece, on the letters that some mails have for it.
pub trait Cluster {
    /// Letters, each waiting at the piece that it was sent to. It is read several times.
    type Mail;

    /// Delivers what the tasks give.
    fn exchange(&self, order: &str, mails: &[&Self::Mail]) -> Result<Self::Mail, Error>;

    /// Brings what the tasks give to the caller, in the order of the pieces.
    fn collect(&self, order: &str, mails: &[&Self::Mail]) -> Result<Vec<Vec<u8>>, Error>;
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Step {
    Count,
    Ask(Scope),
    Answer(Scope),
    Discover,
    DealCards,
    Tally,
    Summon,
    Travel,
    Judge,
    Excerpt,
}

/// Audits the triples that were [dealt](deal) to `homes`. Rules and shapes are discovered on about
/// `sample` of them.
pub fn audit_on<C: Cluster>(
    cluster: &C,
    homes: &C::Mail,
    pieces: u32,
    sample: usize,
) -> Result<Report, Error> {
    if pieces == 0 || sample == 0 {
        let option = if pieces == 0 { "parts" } else { "sample" };
        return Err(Error::invalid_option(option, "it must be at least 1"));
    }
    let order = |step: Step, job: &Job| serde_json::json!([step, job]).to_string();
    let exchange = |step, job: &Job, mails: &[&C::Mail]| cluster.exchange(&order(step, job), mails);
    let collect = |step, job: &Job, mails: &[&C::Mail]| cluster.collect(&order(step, job), mails);

    let mut job = Job::new(pieces, sample);
    job.count(replies(collect(Step::Count, &job, &[homes])?)?);

    let asked = exchange(Step::Ask(Scope::Sample), &job, &[homes])?;
    let answered = exchange(Step::Answer(Scope::Sample), &job, &[homes, &asked])?;
    job.learnt =
        replies(collect(Step::Discover, &job, &[&asked, &answered])?)?.pop().ok_or_else(damaged)?;

    let asked = exchange(Step::Ask(Scope::Whole), &job, &[homes])?;
    let answered = exchange(Step::Answer(Scope::Whole), &job, &[homes, &asked])?;
    let cards = exchange(Step::DealCards, &job, &[homes, &asked, &answered])?;
    job.refute_keys(replies(collect(Step::Tally, &job, &[&cards])?)?)?;
    let summonses = exchange(Step::Summon, &job, &[&cards])?;
    let visits = exchange(Step::Travel, &job, &[homes, &asked, &answered, &summonses])?;

    let cases = replies(collect(Step::Judge, &job, &[homes, &asked, &answered, &visits])?)?;
    job.wanted = conclusion::Wanted::by(&cases);
    conclusion::report(&job, cases, &collect(Step::Excerpt, &job, &[homes])?)
}

/// One task: carries out an order of [`audit_on`] for one piece.
pub fn work(order: &str, piece: u32, letters: &[impl AsRef<[u8]>]) -> Result<Post, Error> {
    let (step, job): (Step, Job) = serde_json::from_str(order).map_err(|_| damaged())?;
    let letters: Vec<_> =
        letters.iter().map(|it| Letter::read(it.as_ref())).collect::<Result<_, _>>()?;
    let (job, letters) = (&job, &letters[..]);
    match step {
        Step::Count => Ok(reply(&job::Count::of(&piece::home(letters)))),
        Step::Ask(scope) => Ok(neighbours::ask(job, scope, piece, &piece::home(letters))),
        Step::Answer(scope) => Ok(neighbours::answer(job, scope, piece, letters)),
        Step::Discover if piece != job::SAMPLE => Ok(Post::new()),
        Step::Discover => Ok(reply(&judging::discover(job, letters)?)),
        Step::DealCards => visits::deal_cards(job, piece, letters),
        Step::Tally => Ok(reply(&visits::tally(letters))),
        Step::Summon => Ok(visits::summon(job, piece, letters)),
        Step::Travel => visits::travel(job, piece, letters),
        Step::Judge => Ok(reply(&judging::judge(job, piece, letters)?)),
        Step::Excerpt => Ok(conclusion::excerpt(job, &piece::home(letters))),
    }
}

fn reply(value: &impl Serialize) -> Post {
    vec![(0, serde_json::to_vec(value).expect("its keys are text"))]
}

fn replies<T: DeserializeOwned>(all: Vec<Vec<u8>>) -> Result<Vec<T>, Error> {
    all.iter().map(|it| serde_json::from_slice(it).map_err(|_| damaged())).collect()
}

fn damaged() -> Error {
    Error::invalid_input(
        "a message between tasks",
        "it is damaged; do all machines have the same rdfq?",
    )
}
