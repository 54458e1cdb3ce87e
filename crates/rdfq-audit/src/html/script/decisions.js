// What the reviewer has decided: { verdict, value, reason, group } for each finding.

const VERDICTS = ["accepted", "rejected", "dismissed"];
const STORE = `rdfq:${report.key}`;
const decisions = new Map();
const past = [];

// Findings that share an edit, such as a rename, take one decision.
const sharers = new Map();
findings.forEach((finding) => finding.edits?.forEach((edit) => push(sharers, edit, finding)));
function unitOf(finding) {
  if (!finding.unit) {
    const [members, edits] = [new Set([finding]), new Set(finding.edits)];
    for (const edit of edits) {
      for (const other of sharers.get(edit)) {
        if (!members.has(other)) members.add(other), other.edits.forEach((it) => edits.add(it));
      }
    }
    const unit = [...members];
    unit.forEach((it) => (it.unit = unit));
  }
  return finding.unit;
}

// Makes one step that can be undone, from pairs of a finding and its decision, or null for none.
function decide(choices) {
  const [step, seen] = [new Map(), new Set()];
  const rejected = { verdict: "rejected" };
  for (const [finding, decision] of choices) {
    // To give one use a value of its own is to turn the shared edit down.
    if (!seen.has(unitOf(finding))) unitOf(finding).forEach((it) => step.set(it, decision?.value ? rejected : decision));
    seen.add(unitOf(finding));
    step.set(finding, decision);
  }
  past.push([...step.keys()].map((it) => [it, decisions.get(it)]));
  record(step);
}

const undo = () => past.length && record(past.pop());

function record(pairs) {
  for (const [finding, decision] of pairs) decision ? decisions.set(finding, decision) : decisions.delete(finding);
  try {
    localStorage.setItem(STORE, savedDecisions());
    byId("unsaved").hidden = true;
  } catch {
    byId("unsaved").hidden = false;
  }
  refresh();
}

function savedDecisions() {
  const ids = new Map();
  decisions.forEach((decision, finding) => push(ids, JSON.stringify(decision), finding.id));
  const list = [...ids].map(([decision, ids]) => ({ ...JSON.parse(decision), ids }));
  return JSON.stringify({ version: 1, report: report.key, decisions: list });
}

// The pairs that a saved text has for this page, and how many it has in all. A fix that was accepted on
// another page may be another fix here.
function loadedDecisions(text) {
  const saved = JSON.parse(text);
  if (saved?.version !== 1 || !Array.isArray(saved.decisions)) throw new Error("it holds no decisions of version 1");
  const known = new Map(findings.map((it) => [it.id, it]));
  const isTerm = /^(<[^\s<>]+>|_:\S+|"([^"\\\p{Cc}]|\\.)*"(@\S+|\^\^<[^\s<>]+>)?)$/u;
  const pairs = saved.decisions.flatMap(({ ids, verdict, value, reason, group }) => {
    const isSound = VERDICTS.includes(verdict) && (!value || isTerm.test(value)) && (verdict !== "dismissed" || reason?.trim());
    if (!isSound || !Array.isArray(ids)) throw new Error("a decision in it is damaged");
    const decision = { verdict, value, reason, group };
    const fits = (it) => it && (value ? it.fact !== null : verdict !== "accepted" || saved.report === report.key);
    return ids.map((id) => known.get(id)).filter(fits).map((it) => [it, decision]);
  });
  return [pairs, saved.decisions.reduce((sum, it) => sum + it.ids.length, 0)];
}

function acceptedActions() {
  const seen = new Set();
  return findings.flatMap((finding) => {
    const { verdict, value } = decisions.get(finding) ?? {};
    if (verdict !== "accepted") return [];
    const edits = value ? [] : (finding.edits ?? []).filter((it) => !seen.has(it) && seen.add(it));
    return (value ? [setting(finding, value)] : edits.map(actionOf)).map((it) => ({ ...it, notes: finding.reasons }));
  });
}

// A group is listed by its own id as long as all its findings are dismissed with it.
function dismissals() {
  const groupOf = (finding) => report.groups[finding.group][0];
  const broken = new Set(findings.filter((it) => decisions.get(it)?.group !== groupOf(it)).map(groupOf));
  const lines = [...decisions].filter(([, it]) => it.verdict === "dismissed").map(([finding, { reason }]) => {
    const id = broken.has(groupOf(finding)) ? finding.id : groupOf(finding);
    return `${id} ${reason.replace(/\p{Cc}/gu, " ")}`;
  });
  return [report.dismissed.trimEnd() || "VERSION 1", ...new Set(lines), ""].join("\n");
}
