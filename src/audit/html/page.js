
"use strict";

// Only this many rows are in the page at first, so that it stays quick however many there are.
const PAGE_SIZE = 50;
const RULES_AT_FIRST = 15;
// More links than this hide each other.
const LINKS_DRAWN = 14;

const byId = (id) => document.getElementById(id);
const [report, ...findings] = JSON.parse(byId("report").textContent);
const number = (value) => value.toLocaleString("en");
const filter = { group: null, matching: findings };

// Strings become text nodes, never markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.onclick = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const element = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

function bar(tag, text, figure, share, attributes = {}) {
  const style = `--share: ${100 * share}%`;
  const parts = [element("span", {}, text), element("span", { class: "number" }, figure)];
  return element(tag, { class: "bar", style, ...attributes }, ...parts);
}

// Adds the next rows to a list. The focus goes to the first of them, as the button may vanish.
function extend(list, button, items, render, count) {
  const start = list.children.length;
  const rows = items.slice(start, start + count).map(render);
  list.append(...rows);
  if (document.activeElement === button && rows.length) {
    rows[0].tabIndex = -1;
    rows[0].focus();
  }
  button.hidden = list.children.length >= items.length;
}

const SHOWN = {
  all: () => true,
  fixable: (finding) => finding.patch,
  undecided: (finding) => finding.patch && !finding.decision,
  accepted: (finding) => finding.decision === "accepted",
  rejected: (finding) => finding.decision === "rejected",
  new: (finding) => finding.isNew,
};

function searchText(finding) {
  const { id, place, entity, reasons, group } = finding;
  finding.text ??= [id, place, entity, ...reasons, report.groups[group][0]].join(" ").toLowerCase();
  return finding.text;
}

function applyFilter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const isShown = SHOWN[byId("show").value];
  filter.matching = findings.filter(
    (finding) =>
      (filter.group === null || finding.group === filter.group) &&
      isShown(finding) &&
      words.every((word) => searchText(finding).includes(word)),
  );
  byId("list").replaceChildren();
  showMoreFindings();
  showStatus();
}

function showMoreFindings() {
  extend(byId("list"), byId("more"), filter.matching, findingRow, PAGE_SIZE);
}

function showStatus() {
  const accepted = findings.filter(SHOWN.accepted).length;
  const shown = `${number(filter.matching.length)} of ${number(findings.length)} findings`;
  byId("status").textContent = `${shown}, likeliest error first. Fixes accepted: ${number(accepted)}.`;
  byId("save").disabled = accepted === 0;
  byId("accept-all").disabled = !filter.matching.some(SHOWN.undecided);
}

function findingRow(finding) {
  const cause = report.groups[finding.group][0];
  const notes = [finding.isNew && "new", cause, finding.source, finding.id].filter(Boolean);
  const body = element(
    "div",
    {},
    element("p", { title: finding.entity ?? "" }, element("strong", {}, finding.place)),
    ...finding.reasons.map((reason) => element("p", {}, reason)),
    element("small", {}, notes.join(" · ")),
  );
  const score = element("span", { class: "number quiet" }, `${Math.min(99, Math.floor(100 * finding.score))}%`);
  return element("li", {}, score, body, finding.patch ? decisionButtons(finding) : "");
}

function decisionButtons(finding) {
  const update = () =>
    buttons.forEach((button) => (button.ariaPressed = finding.decision === button.className));
  const buttons = Object.entries({ accepted: "Accept", rejected: "Reject" }).map(([decision, verb]) => {
    const onclick = () => {
      finding.decision = finding.decision === decision ? undefined : decision;
      update();
      showStatus();
    };
    return element("button", { class: decision, "aria-label": `${verb} ${finding.place}`, onclick }, verb);
  });
  update();
  return element("div", { class: "decision" }, ...buttons);
}

function chooseGroup(group) {
  filter.group = group;
  [...byId("causes").children].forEach((button, at) => (button.ariaPressed = at === group));
  applyFilter();
}

function savePatch() {
  const comment = (reason) => `# ${reason.replace(/\p{Cc}/gu, " ")}\n`;
  const changes = findings
    .filter(SHOWN.accepted)
    .map((finding) => `\n${finding.reasons.map(comment).join("")}${finding.patch}`);
  const end = report.emptyPatch.lastIndexOf("\nTC");
  const parts = [report.emptyPatch.slice(0, end), changes.join(""), report.emptyPatch.slice(end)];
  const href = URL.createObjectURL(new Blob(parts, { type: "application/rdf-patch" }));
  element("a", { href, download: "accepted.rdfp" }).click();
}

function drawCauses() {
  const most = report.groups.reduce((most, [, count]) => Math.max(most, count), 1);
  report.groups.forEach(([text, count], group) => {
    const onclick = () => chooseGroup(filter.group === group ? null : group);
    byId("causes").append(bar("button", text, number(count), count / most, { onclick, "aria-pressed": false }));
  });
}

function ruleRow([text, support, exceptions]) {
  const group = report.groups.findIndex(([cause]) => cause === text);
  const onclick = () => {
    chooseGroup(group);
    byId("causes").children[group].focus();
    byId("findings").scrollIntoView();
  };
  const link = group < 0 ? number(exceptions) : element("button", { onclick }, number(exceptions));
  const figures = [number(support), link].map((figure) => element("td", { class: "number" }, figure));
  return element("tr", {}, element("td", {}, text), ...figures);
}

function drawMap() {
  const { kinds } = report;
  const centres = kinds.map((_, at) => {
    // The largest kinds have the most links, so they take turns on opposite sides.
    const place = Math.floor(at / 2) + (at % 2) * Math.ceil(kinds.length / 2);
    const angle = (2 * Math.PI * place) / kinds.length;
    return kinds.length === 1 ? [500, 220] : [500 - 380 * Math.cos(angle), 215 - 160 * Math.sin(angle)];
  });
  const links = kinds.flatMap((kind, from) => kind.links.map((link) => ({ ...link, from })));
  links.sort((one, other) => other.count - one.count);
  const labels = [];
  links.slice(0, LINKS_DRAWN).forEach(({ from, to, count, property }) => {
    const [[x1, y1], [x2, y2]] = [centres[from], centres[to]];
    // A link bends to its own side, so that the one coming back does not hide it.
    const [bendX, bendY] = from === to ? [0, -45] : [(y2 - y1) / 14, (x1 - x2) / 14];
    const [x, y] = [(x1 + x2) / 2 + bendX, (y1 + y2) / 2 + bendY];
    const curve = from === to ? "c -50 -58 50 -58 0 0" : `Q ${x + bendX} ${y + bendY} ${x2} ${y2}`;
    const title = `${kinds[from].name} → ${kinds[to].name}: ${number(count)} links, mostly ${property}`;
    const width = 1 + 5 * Math.sqrt(count / links[0].count);
    byId("map").append(shape("path", { d: `M ${x1} ${y1} ${curve}`, "stroke-width": width }, shape("title", {}, title)));
    const text = from === to ? property : x2 < x1 ? `← ${property}` : `${property} →`;
    labels.push(shape("text", { x, y, class: "quiet" }, text));
  });
  kinds.forEach((kind, at) => {
    const [[x, y], r] = [centres[at], 6 + 20 * Math.sqrt(kind.size / kinds[0].size)];
    byId("map").append(shape("circle", { cx: x, cy: y, r }));
    labels.push(shape("text", { x, y: y + r + 15 }, kind.name));
  });
  byId("map").append(...labels);
}

function drawCompleteness() {
  for (const { name, size, properties, moreProperties } of report.kinds) {
    const bars = properties.map(([property, count]) =>
      bar("div", property, `${Math.floor((100 * count) / size) || "<1"}%`, count / size),
    );
    const rest = moreProperties ? element("small", { class: "quiet" }, `and ${moreProperties} rarer`) : "";
    const heading = element("h3", {}, name, element("span", { class: "quiet" }, ` ${number(size)}`));
    byId("completeness").append(element("div", {}, heading, ...bars, rest));
  }
}

byId("overview").textContent = report.overview;
byId("incomplete").hidden = !report.incomplete;
byId("incomplete").textContent = `This audit is incomplete: ${report.incomplete}.`;
byId("show").querySelector("[value=new]").hidden = !findings.some(SHOWN.new);
byId("rules").hidden = report.rules.length === 0;
byId("search").oninput = byId("show").onchange = applyFilter;
byId("more").onclick = showMoreFindings;
byId("save").onclick = savePatch;
byId("accept-all").onclick = () => {
  filter.matching.filter(SHOWN.undecided).forEach((finding) => (finding.decision = "accepted"));
  applyFilter();
};
const showMoreRules = (count) => extend(byId("rule-rows"), byId("more-rules"), report.rules, ruleRow, count);
byId("more-rules").onclick = () => showMoreRules(PAGE_SIZE);

drawCauses();
applyFilter();
showMoreRules(RULES_AT_FIRST);
drawMap();
drawCompleteness();
