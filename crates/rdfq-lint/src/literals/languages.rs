//! Language tags that are not well formed by BCP 47.

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use crate::text::visible;
use oxilangtag::LanguageTag;
use rdfq_core::internal::TermId;
use std::borrow::Cow;

pub(super) fn mend(data: &Data<'_>, id: TermId, tag: &mut Cow<'_, str>) -> Option<Fault> {
    let from_reader = data.poor_terms.get(&id);
    if (from_reader.is_none() && is_well_formed(tag)) || !data.runs(Check::InvalidLanguageTag) {
        return None;
    }
    let mut group = format!("@{} is not a language tag", visible(tag));
    // The name of a locale, such as en_US.UTF-8, is the usual mistake.
    let meant = tag.split('.').next()?.replace('_', "-").trim_matches([' ', '-']).to_owned();
    if meant != *tag && is_well_formed(&meant) {
        group += &format!("; @{meant} is");
        *tag = meant.into();
    }
    let reason = from_reader.map(|&reason| reason.to_owned());
    Some(Fault { reason, ..Fault::new(Check::InvalidLanguageTag, Site::Term(id), group) })
}

fn is_well_formed(tag: &str) -> bool {
    let tag = tag.strip_suffix("--ltr").or_else(|| tag.strip_suffix("--rtl")).unwrap_or(tag);
    let is_plain = matches!(tag.len(), 2 | 3) && tag.bytes().all(|byte| byte.is_ascii_lowercase());
    // The grammar keeps longer first parts in reserve, but none is assigned: @english is a mistake.
    let is_assignable = |tag: LanguageTag<&str>| {
        tag.primary_language().len() <= 3 || tag.primary_language().contains('-')
    };
    is_plain || LanguageTag::parse(tag).is_ok_and(is_assignable)
}
