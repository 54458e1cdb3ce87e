//! Language tags that are not well formed by BCP 47, or name no language.

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use crate::text::visible;
use oxilangtag::LanguageTag;
use rdfq_check::Node;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::sync::LazyLock;

/// The codes of ISO 639-1, with the retired ones that BCP 47 keeps.
const TWO_LETTER_CODES: &str = "\
    aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy \
    da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu \
    hy hz ia id ie ig ii ik in io is it iu iw ja ji jv jw ka kg ki kj kk kl km kn ko kr ks ku kv \
    kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mo mr ms mt my na nb nd ne ng nl nn no nr \
    nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg sh si sk sl sm sn so sq \
    sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi \
    yo za zh zu";

/// Codes of countries, each with that of the language which those who write it mean.
const MISTAKEN: [(&str, &str); 8] = [
    ("cn", "zh"),
    ("cz", "cs"),
    ("dk", "da"),
    ("gr", "el"),
    ("jp", "ja"),
    ("rs", "sr"),
    ("ua", "uk"),
    ("vn", "vi"),
];

/// Two letters that are no language's code. The codes of three letters are too many to tell much.
pub(super) fn mend_unknown(data: &Data<'_>, id: Node, tag: &mut Cow<'_, str>) -> Option<Fault> {
    static IS_CODE: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| TWO_LETTER_CODES.split(' ').collect());
    let (code, rest) =
        tag.split_at_checked(2).filter(|it| it.1.is_empty() || it.1.starts_with('-'))?;
    if IS_CODE.contains(code)
        || !code.bytes().all(|it| it.is_ascii_lowercase())
        || !data.runs(Check::UnknownLanguage)
    {
        return None;
    }
    let mut group = format!("@{} names no language", visible(tag));
    if let Some((_, meant)) = MISTAKEN.iter().find(|it| it.0 == code) {
        *tag = format!("{meant}{rest}").into();
        group += &format!("; @{tag} is likely meant");
    }
    Some(Fault::new(Check::UnknownLanguage, Site::Term(id), group))
}

pub(super) fn mend(data: &Data<'_>, id: Node, tag: &mut Cow<'_, str>) -> Option<Fault> {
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
