// A fix, and all that a finding opens to show.

const termNumbers = new Map();
function labelOf(term) {
  if (!termNumbers.size) terms.forEach((it, at) => termNumbers.set(it, at));
  return labels[termNumbers.get(term)] || textOf(term);
}

// One term becoming another. Links go by their labels, unless those would hide the difference.
function change(old, now, isWhole, spellings = []) {
  const isLabelled = !isWhole && (!old || !now || labelOf(old) !== labelOf(now));
  const texts = [old, now].map((it, side) => spellings[side] ?? (it && (isLabelled ? labelOf : textOf)(it)));
  if (!old || !now) return [element(old ? "del" : "ins", {}, isolated(visible(abridged(texts[old ? 0 : 1], isWhole))))];
  const sorts = [old, now].map((it) => sortOf(old) !== sortOf(now) && element("small", {}, ` ${sortOf(it) || "text"}`));
  const [before, after] = contrasted(...texts, isWhole);
  return [before, sorts[0], " → ", after, sorts[1]];
}

function fixLine(finding, isWhole) {
  const [entity, property, value] = finding.place.map((it) => terms[it]);
  const chosen = decisions.get(finding)?.value;
  const [verb, now] = chosen ? ["value", chosen] : [finding.fix?.[0], terms[finding.fix?.[1]]];
  const spellings = [finding.spellings?.[0], chosen ? null : finding.spellings?.[1]];
  const shown = value && isolated(visible(abridged(spellings[0] ?? labelOf(value), isWhole)));
  const parts = {
    value: () => [!value && "Add ", ...change(value, now, isWhole, spellings)],
    remove: () => ["Remove ", ...change(value, null, isWhole, spellings)],
    property: () => [shown, value && ", under ", ...change(property, now, isWhole)],
    entity: () => ["Rename ", ...change(entity, now, isWhole)],
  };
  return element("p", { class: "change" }, ...(parts[verb]?.() ?? [shown]));
}

// All the facts that a fix changes, if they are more than its row shows.
function changesOf(finding) {
  const unit = unitOf(finding);
  const edits = [...new Set(unit.flatMap((it) => it.edits ?? []))].map(actionOf);
  const isPlain = edits.length <= 1 && !edits.some(isRename) && finding.fix?.[0] !== "elsewhere";
  return isPlain ? [] : (unit.changes ??= planned(edits).changes);
}

function changeList(changes) {
  const row = ({ old, now }) => {
    const term = (at) => (old?.[at] === now?.[at] ? [isolated(abridged(labelOf(old[at])))] : change(old?.[at], now?.[at], false));
    return element("li", { class: "change" }, ...term(0), " · ", ...term(1), " · ", ...term(2));
  };
  const [list, button] = [element("ul", {}), element("button", {}, "Show more")];
  paged(list, button, changes, row, 20);
  return [element("h3", {}, `The fix changes ${count(changes.length, "fact")}`), list, button];
}

// An entity beside its witnesses or its duplicate, with the cells marked in which they differ from it.
function comparison(finding) {
  const entities = [finding.place[0], ...finding.details.witnesses].filter((it) => report.entities[it]);
  const cells = entities.map((it) => new Map(report.entities[it].map(([property, ...rest]) => [property, rest])));
  const text = (at, property) => {
    const [values, more] = cells[at].get(property) ?? [[], 0];
    return [...values, ...(more ? [`and ${number(more)} more`] : [])].join("\n");
  };
  const isCopy = finding.details.kind === "duplicate";
  const row = (property) => {
    const texts = entities.map((_, at) => text(at, property));
    const isMarked = texts.length === 2 && (isCopy || property === finding.place[1]);
    const values = (isMarked ? contrasted(...texts, true) : texts.map((it) => isolated(it))).map((it) => element("td", { class: "cell" }, it));
    const own = property === finding.place[1] ? { class: "own" } : {};
    return element("tr", own, element("th", { scope: "row" }, isolated(labels[property])), ...values);
  };
  const properties = [...new Set(cells.flatMap((it) => [...it.keys()]))];
  const heads = entities.map((it, at) => element("th", {}, isolated(labels[it]), at > 0 && !isCopy && element("small", {}, " disagrees")));
  const head = element("thead", {}, element("tr", {}, element("th", {}, "Property"), ...heads));
  return entities.length > 0 && element("table", {}, head, element("tbody", {}, ...properties.map(row)));
}

function histogram({ ends: [[low, first], [high, last]], bins }, marks) {
  const most = Math.max(...bins);
  const bars = bins.map((size, at) => {
    const height = size && 2 + (48 * size) / most;
    return shape("rect", { x: 30 + (340 * at) / bins.length, y: 55 - height, width: 340 / bins.length - 1, height });
  });
  const x = (value) => (value < low ? 10 : value > high ? 390 : 30 + (340 * (value - low)) / (high - low));
  const ends = [shape("text", { x: 30, y: 82 }, first), shape("text", { x: 370, y: 82, "text-anchor": "end" }, last)];
  return [86, [...bars, ...ends], marks.map(([value]) => [x(value), 63])];
}

function scatter(points, marks) {
  const scale = (axis, from, to) => {
    const all = [...points, ...marks].map((it) => it[axis]);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    return (point) => from + ((to - from) * (point[axis] - low)) / (high - low || 1);
  };
  const [x, y] = [scale(0, 10, 390), scale(1, 190, 10)];
  return [200, points.map((it) => shape("circle", { cx: x(it), cy: y(it), r: 2 })), marks.map((it) => [x(it), y(it)])];
}

function plot([at, ...marks]) {
  const { histogram: counts, points } = report.plots[at];
  const [height, shapes, places] = counts ? histogram(counts, marks.filter(Boolean)) : scatter(points, marks.filter(Boolean));
  const [old, now] = places.map(([x, y], side) =>
    side ? shape("rect", { class: "new", x: x - 4, y: y - 4, width: 8, height: 8 }) : shape("circle", { class: "old", cx: x, cy: y, r: 5 }),
  );
  const legend = `Among the other values: ● this one${now ? ", ■ the fix" : ""}`;
  return [shape("svg", { class: "plot", viewBox: `0 0 400 ${height}`, role: "img", "aria-label": legend }, ...shapes, old, now), element("small", {}, legend)];
}

function detailsOf(finding) {
  const [changes, { details }] = [changesOf(finding), finding];
  const graphs = finding.fact === null ? [] : report.facts[finding.fact][1].filter((it) => it !== null);
  const entity = terms[finding.place[0]];
  const names = [entity && !isColumn(entity) && entity, ...graphs.map((it) => `in the graph ${terms[it]}`), details?.kind, finding.id];
  return element(
    "div",
    { class: "details" },
    details?.line && element("pre", { dir: "ltr" }, details.line),
    ...(details?.marks ? plot(details.marks) : []),
    ...(changes.length ? changeList(changes) : []),
    details ? comparison(finding) : element("p", {}, "To keep this page small, this finding's entity, line and plot are left out."),
    element("small", {}, names.filter(Boolean).join(" · ")),
  );
}
