// The library's planner, over the facts that the page knows. A test holds the two equal.

const LONGEST_CHAIN = 3;

const factOf = (at) => {
  const [numbers, graphs, isStated, respelt] = report.facts[at];
  const graphNames = graphs.map((it) => (it === null ? "" : ` ${terms[it]}`));
  return { triple: numbers.map((it) => terms[it]), graphs: graphNames, isStated, respelt: terms[respelt] };
};
const isRename = ({ verb }) => verb === "rename" || verb === "merge";

function actionOf(edit) {
  const [verb, first, second] = report.edits[edit];
  return isRename({ verb }) ? { verb, old: terms[first], now: terms[second] } : { verb, fact: factOf(first), now: terms[second] };
}

// Gives a finding's own fact another value, or states it with that value.
function setting(finding, now) {
  const fact = factOf(finding.fact);
  return fact.isStated ? { verb: "replace", fact, now } : { verb: "add", fact: { ...fact, triple: fact.triple.with(2, now) } };
}

const push = (map, key, value) => (map.get(key) ?? map.set(key, []).get(key)).push(value);

let knownFacts;
function known() {
  if (!knownFacts) {
    knownFacts = { stated: new Map(), uses: new Map() };
    for (const fact of report.facts.map((_, at) => factOf(at)).filter((it) => it.isStated)) {
      knownFacts.stated.set(fact.triple.join(" "), fact);
      new Set(fact.triple).forEach((term) => push(knownFacts.uses, term, fact));
    }
  }
  return knownFacts;
}

// What `actions` make of each fact that they touch, and the last name of each term that they rename.
function planned(actions) {
  const [renames, touched] = [new Map(), new Map()];
  const touch = (fact) => {
    const key = fact.triple.join(" ");
    return (touched.get(key) ?? touched.set(key, { fact, own: [] }).get(key)).own;
  };
  for (const action of actions) {
    if (!isRename(action)) touch(action.fact).push(action);
    else push(renames, action.old, action), known().uses.get(action.old)?.forEach(touch);
  }
  const renamed = (term, steps = LONGEST_CHAIN) =>
    steps > 0 && renames.has(term) ? renamed(renames.get(term)[0].now, steps - 1) : term;
  const met = (names, steps) => {
    const found = steps > 0 ? names.flatMap((it) => renames.get(it) ?? []) : [];
    return found.length ? [...found, ...met(found.map((it) => it.now), steps - 1)] : [];
  };
  const outcome = ({ fact, own }) => {
    const isNew = !fact.isStated && own.every((it) => it.verb === "add");
    const first = own.find((it) => isNew || it.verb !== "add");
    const bearing = [...own, ...met([...fact.triple, ...own.map((it) => it.now)], LONGEST_CHAIN)];
    const value = first?.now ?? fact.triple[2];
    let now = first?.verb === "remove" ? null : fact.triple.with(2, value).map((it) => renamed(it));
    const isMerged = bearing.some((it) => it.verb === "merge");
    if (now && isMerged && now[0] === now[2] && fact.triple[0] !== value) now = null;
    if (isNew || now?.join(" ") !== fact.triple.join(" ")) return { old: isNew ? null : fact.triple, now, fact, bearing };
    return first && fact.respelt ? { old: fact.triple.with(2, fact.respelt), now, fact, bearing, isRespelt: true } : [];
  };
  return { changes: [...touched.values()].flatMap(outcome), names: [...renames.keys()].map((old) => [old, renamed(old)]) };
}

function patchOf(actions) {
  const { changes, names } = planned(actions);
  const quads = (triple, { graphs }) => (triple ? graphs.map((graph) => triple.join(" ") + graph) : []);
  const [wanted, written, noted] = [new Set(changes.flatMap((it) => quads(it.now, it.fact))), new Set(), new Set()];
  const once = (seen) => (it) => !seen.has(it) && seen.add(it);
  const rows = changes.flatMap(({ old, now, fact, bearing, isRespelt }) => {
    const there = now && !isRespelt && known().stated.get(now.join(" "));
    const added = quads(now, fact).filter((it) => !there || !quads(now, there).includes(it));
    return [
      "",
      ...bearing.filter(once(noted)).flatMap((it) => it.notes).map((note) => `# ${note.replace(/\p{Cc}/gu, " ")}`),
      ...quads(old, fact).filter((it) => !wanted.has(it)).map((it) => `D ${it} .`),
      ...added.filter(once(written)).map((it) => `A ${it} .`),
    ];
  });
  const mentioned = new Set(changes.flatMap(({ old, now }) => [...(old ?? []), ...(now ?? [])]));
  const anchors = Object.entries(report.anchors).filter(([at]) => mentioned.has(terms[at])).map(([, header]) => header);
  const renames = names.map((pair) => `H rdfq-rename ${quoted(pair.join(" "))} .`);
  return ['H rdfq-version "2" .', ...anchors, ...renames, "TX .", ...rows, "", "TC .", ""].join("\n");
}
