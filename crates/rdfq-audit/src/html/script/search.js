// Which findings are listed.

const filter = { cause: null, isRule: false, matching: findings, asked: null };
const verdictOn = (finding) => decisions.get(finding)?.verdict;
const causeOf = (finding) => report.groups[finding.group][1];

const SHOWN = {
  all: () => true,
  fixable: (finding) => finding.fix,
  safe: (finding) => finding.isSafe,
  undecided: (finding) => !decisions.has(finding),
  new: (finding) => finding.isNew,
  ...Object.fromEntries(VERDICTS.map((verdict) => [verdict, (finding) => verdictOn(finding) === verdict])),
};

// Without case, accents or percent-encoding.
function folded(text) {
  const decoder = new TextDecoder();
  const decoded = (escapes) => decoder.decode(Uint8Array.from(escapes.slice(1).split("%"), (it) => parseInt(it, 16)));
  return text.replace(/(%[\da-f]{2})+/gi, decoded).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function searchText(finding) {
  if (!finding.text) {
    const own = [...finding.place, finding.fix?.[1]].filter((it) => terms[it]);
    const words = own.flatMap((it) => [labels[it], isColumn(terms[it]) ? "" : textOf(terms[it])]);
    const file = finding.at?.replace(/:\d+:\d+$/, "");
    finding.text = folded([...words, ...(finding.spellings ?? []), ...finding.reasons, causeOf(finding), file].join(" "));
  }
  return finding.text;
}

// "row 28" is that row, and not every finding with those words.
function matcher(query) {
  const ROW = /\brow (\d+)\b/;
  const row = folded(query).match(ROW)?.[1];
  const words = folded(query).replace(ROW, "").split(/\s+/).filter(Boolean);
  return (finding) =>
    (!row || terms[finding.place[0]]?.endsWith(`:row:${row}>`)) &&
    words.every((word) => finding.id === word || searchText(finding).includes(word));
}

const asked = () => ({ query: byId("search").value, show: byId("show").value, cause: filter.cause, isRule: filter.isRule });
const isListCurrent = () => JSON.stringify(asked()) === JSON.stringify(filter.asked);

function applyFilter() {
  const { query, show, cause, isRule } = (filter.asked = asked());
  const isOfCause = (it) => cause === null || causeOf(it) === cause || (isRule && it.claims?.includes(cause));
  const found = findings.filter(SHOWN[show]).filter(matcher(query));
  filter.matching = found.filter(isOfCause);
  history.replaceState(filter.asked, "");

  const elsewhere = query.trim() ? found.length - filter.matching.length : 0;
  byId("chosen").hidden = cause === null;
  const more = elsewhere ? `. Other causes have ${count(elsewhere, "more match", "more matches")}.` : "";
  byId("chosen").firstChild.replaceChildren("Only: ", isolated(cause), more);
  [...byId("causes").children].forEach((it, at) => it.setAttribute("aria-pressed", report.groups[at][1] === cause));
  byId("list").replaceChildren();
  showMoreFindings();
  refresh();
}

function chooseCause(cause, isRule) {
  Object.assign(filter, { cause, isRule });
  applyFilter();
}
