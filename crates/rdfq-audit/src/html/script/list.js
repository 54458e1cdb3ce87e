// The list of findings, and what can be done to them.

// Only this many rows are in the page at first, so that it stays quick however many there are.
const PAGE_SIZE = 50;
const MOST_RUNNERS_UP = 3;
const rowFindings = new WeakMap();
const opened = new Set();

const titleOf = (finding) => finding.place.slice(0, 2).filter((it) => it !== null).map((it) => labels[it] || terms[it]);
const canType = (finding) => finding.fact !== null;
const runnersUp = (finding) => (canType(finding) ? (finding.alternatives ?? []).slice(0, MOST_RUNNERS_UP).map((it) => terms[it]) : []);
const showMoreFindings = () => extend(byId("list"), byId("more"), filter.matching, findingRow, PAGE_SIZE);

function askValue(targets, then) {
  const typed = (text) => targets.map((it) => {
    const [, property, value] = factOf(it.fact).triple;
    return typedTerm(text, it.fix?.[0] === "value" ? terms[it.fix[1]] : value, isColumn(property));
  });
  const first = terms[targets[0].place[2]];
  const fault = (text) => typed(text).find((it) => it.fault)?.fault;
  ask(`The right value for ${targets.length > 1 ? count(targets.length, "finding") : titleOf(targets[0]).join(" · ")}`, first ? textOf(first) : "", fault, (text) => {
    decide(typed(text).map(({ term }, at) => [targets[at], { verdict: "accepted", value: term }]));
    then?.();
  });
}

function askReason(targets, group, then) {
  const question = `Why ${targets.length > 1 ? `are these ${count(targets.length, "finding")}` : "is this"} no error?`;
  const future = group ? " Later findings with this cause will be left out too." : "";
  ask(question + future, "", (text) => (text.trim() ? null : "Give a reason, for whoever reads this next"), (reason) => {
    const decision = { verdict: "dismissed", reason: reason.trim(), group };
    decide(targets.map((it) => [it, decision]));
    then?.();
  });
}

// Each has its key, its class, its words, whether it is the present decision, and what it does.
function choicesFor(finding) {
  const { verdict, value } = decisions.get(finding) ?? {};
  const direct = (decision) => (then) => (decide([[finding, decision]]), then?.());
  const others = runnersUp(finding).map((term, at) => {
    const words = `Use ${visible(abridged(labelOf(term)))}`;
    return [`${at + 1}`, "accepted", words, value === term, direct({ verdict: "accepted", value: term })];
  });
  return [
    finding.fix && ["a", "accepted", "Accept", verdict === "accepted" && !value, direct({ verdict: "accepted" })],
    finding.fix && ["r", "rejected", "Reject", verdict === "rejected", direct({ verdict: "rejected" })],
    ...others,
    canType(finding) && ["v", "accepted", "Type a value", !!value && !runnersUp(finding).includes(value), (then) => askValue([finding], then)],
    ["n", "dismissed", "No error", verdict === "dismissed", (then) => askReason([finding], undefined, then)],
  ].filter(Boolean);
}

function toggleDetails(row) {
  const finding = rowFindings.get(row);
  opened.delete(finding) || opened.add(finding);
  fill(row);
}

function findingRow(finding) {
  const row = element("li", { tabindex: -1 });
  rowFindings.set(row, finding);
  return fill(row);
}

function fill(row) {
  const finding = rowFindings.get(row);
  const [title, isOpen, changes] = [titleOf(finding), opened.has(finding), changesOf(finding)];
  const name = title.join(" · ") || causeOf(finding);
  const buttons = choicesFor(finding).map(([, kind, words, isChosen, choose]) => {
    const onclick = () => (isChosen ? decide([[finding, null]]) : choose());
    return element("button", { class: kind, "aria-label": `${words} ${name}`, "aria-pressed": isChosen, onclick }, words);
  });
  const opener = { "aria-label": `Details of ${name}`, "aria-expanded": isOpen, onclick: () => toggleDetails(row) };
  const shared = unitOf(finding).length > 1 ? `One decision for ${count(unitOf(finding).length, "finding")}. ` : "";
  const reason = decisions.get(finding)?.reason;
  const notes = [finding.isNew && "new", finding.isSafe && "safe fix", causeOf(finding), finding.at].filter(Boolean);
  const focused = [...row.querySelectorAll(".decision button")].indexOf(document.activeElement);
  row.decision = decisions.get(finding);
  row.replaceChildren();
  filled(row, {}, [
    element("span", { class: "score number quiet" }, `${Math.min(99, Math.floor(100 * finding.score))}%`),
    element("p", {}, element("strong", {}, ...(title.length ? title : [name]).flatMap((it, at) => [at > 0 && " · ", isolated(it)]))),
    fixLine(finding, isOpen),
    ...finding.reasons.map((it) => element("p", { class: "quiet" }, it)),
    changes.length > 0 && element("p", {}, `${shared}The fix changes ${count(changes.length, "fact")}.`),
    reason && element("p", {}, "No error: ", isolated(reason)),
    element("small", {}, notes.join(" · ")),
    element("div", { class: "decision" }, ...buttons, element("button", opener, "Details")),
    isOpen && detailsOf(finding),
  ]);
  row.querySelectorAll(".decision button")[focused]?.focus();
  return row;
}

// What each button over the list would decide: the undecided among the listed findings.
const BULK = {
  "accept-all": ["Accept", (it) => it.fix, (all) => decide(all.map((it) => [it, { verdict: "accepted" }]))],
  "reject-all": ["Reject", (it) => it.fix, (all) => decide(all.map((it) => [it, { verdict: "rejected" }]))],
  "type-all": ["Type a value for", canType, askValue],
  "dismiss-all": ["No error:", () => true, (all) => askReason(all, report.groups.find(([, text, size]) => text === filter.cause && !filter.isRule && size === all.length)?.[0])],
};
const bulkTargets = (id) => filter.matching.filter(SHOWN.undecided).filter(BULK[id][1]);

function refresh() {
  for (const row of byId("list").children) if (row.decision !== decisions.get(rowFindings.get(row))) fill(row);
  const totals = Object.fromEntries(VERDICTS.map((it) => [it, 0]));
  decisions.forEach(({ verdict }) => totals[verdict]++);
  const shown = `${number(filter.matching.length)} of ${count(findings.length, "finding")}, likeliest error first.`;
  byId("status").textContent = `${shown} ${number(totals.accepted)} accepted, ${number(totals.rejected)} rejected, ${number(totals.dismissed)} no error.`;
  for (const [id, [words]] of Object.entries(BULK)) {
    const size = bulkTargets(id).length;
    Object.assign(byId(id), { textContent: `${words} ${number(size)} matching`, disabled: size === 0 });
  }
  // One value for all makes sense only among a few, or for one cause.
  byId("type-all").hidden = filter.matching.length === findings.length;
  byId("undo").disabled = past.length === 0;
  byId("save").disabled = totals.accepted === 0;
  byId("save-dismissed").disabled = totals.dismissed === 0;
}

function step(row, by) {
  if (row && by > 0 && !row.nextSibling) showMoreFindings();
  (row ? (by > 0 ? row.nextSibling : row.previousSibling) : byId("list").firstChild)?.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog, select")) return;
  if (event.target === byId("search")) return event.key === "Enter" && step(null);
  const row = event.target.closest("#list > li");
  const choices = row ? choicesFor(rowFindings.get(row)) : [];
  const actions = {
    j: () => step(row, 1),
    k: () => step(row, -1),
    o: () => row && toggleDetails(row),
    u: undo,
    "/": () => byId("search").select(),
    ...Object.fromEntries(choices.map(([key, , , , choose]) => [key, () => choose(() => step(row, 1))])),
  };
  if (Object.hasOwn(actions, event.key)) event.preventDefault(), actions[event.key]();
}
