// The causes, the rules, what was fixed, and the charts of the data.

// More links than this hide each other.
const LINKS_DRAWN = 14;
const RULES_AT_FIRST = 15;

function paged(list, button, items, render, first = PAGE_SIZE) {
  button.onclick = () => extend(list, button, items, render, PAGE_SIZE);
  extend(list, button, items, render, first);
}

function drawCauses() {
  const most = report.groups.reduce((most, [, , size]) => Math.max(most, size), 1);
  paged(byId("causes"), byId("more-causes"), report.groups, ([, text, size]) => {
    const onclick = () => chooseCause(filter.cause === text && !filter.isRule ? null : text, false);
    return bar("button", text, number(size), size / most, { onclick, "aria-pressed": false });
  });
  byId("by-cause").open = matchMedia("(min-width: 50.01rem)").matches;
}

function drawRules() {
  const sizes = new Map(report.groups.map(([, text, size]) => [text, size]));
  for (const { claims = [] } of findings) claims.forEach((text) => sizes.set(text, (sizes.get(text) ?? 0) + 1));
  const row = ([text, support, exceptions]) => {
    const onclick = () => {
      byId("search").value = "";
      byId("show").value = "all";
      chooseCause(text, true);
      byId("list").firstChild.focus();
    };
    const size = sizes.get(text) ?? 0;
    const link = size ? element("button", { onclick, "aria-label": `${count(size, "finding")} of: ${text}` }, number(size)) : "0";
    const figures = [number(support), number(exceptions), link].map((it) => element("td", { class: "number" }, it));
    return element("tr", {}, element("td", {}, text), ...figures);
  };
  byId("rules").hidden = report.rules.length === 0;
  paged(byId("rule-rows"), byId("more-rules"), report.rules, row, RULES_AT_FIRST);
}

function drawFixed() {
  const [summary, list, button] = byId("fixed").children;
  byId("fixed").hidden = !report.fixed;
  const lines = report.fixed ?? [];
  summary.textContent = `Since the baseline: ${number(lines.length)} fixed, ${number(findings.filter(SHOWN.new).length)} new`;
  byId("fixed").open = lines.length <= 5;
  paged(list, button, lines, (line) => element("li", { dir: "auto" }, line));
}

function drawBlame() {
  const [, list, button] = byId("blame").children;
  byId("blame").hidden = report.blame.length === 0;
  paged(list, button, report.blame, (line) => element("li", { dir: "auto" }, line));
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
  byId("links").hidden = links.length === 0;
  links.sort((one, other) => other.count - one.count);
  const captions = [];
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
    captions.push(shape("text", { x, y, class: "quiet" }, text));
  });
  kinds.forEach((kind, at) => {
    const [[x, y], r] = [centres[at], 6 + 20 * Math.sqrt(kind.size / kinds[0].size)];
    byId("map").append(shape("circle", { cx: x, cy: y, r }));
    captions.push(shape("text", { x, y: y + r + 15 }, kind.name));
  });
  byId("map").append(...captions);
}

function drawCompleteness() {
  for (const { name, size, properties, rest } of report.kinds) {
    const bars = properties.map(([property, count]) =>
      bar("div", property, `${count && (Math.floor((100 * count) / size) || "<1")}%`, count / size),
    );
    const heading = element("h3", {}, isolated(name), element("span", { class: "quiet" }, ` ${number(size)}`));
    byId("completeness").append(element("div", {}, heading, ...bars, element("small", { class: "quiet" }, rest)));
  }
}
