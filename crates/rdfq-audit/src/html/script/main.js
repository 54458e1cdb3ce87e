// Puts the page together.

const MOST_FILES_NAMED = 8;

// The files, or the folder that they are all in, as words of a shell.
function dataWords() {
  let names = report.files;
  while (names.length > MOST_FILES_NAMED && names.every((it) => /.\//.test(it))) {
    const depth = Math.max(...new Set(names.map((it) => it.split("/").length))) - 1;
    names = [...new Set(names.map((it) => it.split("/").slice(0, depth).join("/")))];
  }
  const word = (name) => (/^[\w./-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);
  const isKnown = names.length > 0 && names.length <= MOST_FILES_NAMED && !names.includes("stdin");
  return isKnown ? names.map((it) => word(it.replace(/^-/, "./-"))).join(" ") : "DATA";
}

async function loadFile() {
  const [file] = byId("load-file").files;
  try {
    const [pairs, total] = loadedDecisions(await file.text());
    decide(pairs);
    const rest = total > pairs.length ? " The others are about findings or fixes that this page does not have." : "";
    byId("loaded").textContent = `Loaded ${number(pairs.length)} of ${count(total, "decision")}.${rest}`;
  } catch (error) {
    byId("loaded").textContent = `${file.name} was not loaded: ${error.message}.`;
  }
  byId("load-file").value = "";
}

function restore() {
  decisions.clear();
  try {
    const kept = localStorage.getItem(STORE);
    if (kept) loadedDecisions(kept)[0].forEach(([finding, decision]) => decisions.set(finding, decision));
  } catch {
    byId("unsaved").hidden = false;
  }
}

byId("overview").textContent = report.overview;
byId("incomplete").hidden = !report.incomplete;
byId("incomplete").textContent = `This audit is incomplete: ${report.incomplete}.`;
byId("fix-command").textContent = `rdfq fix ${dataWords()} --patch accepted.rdfp`;
byId("audit-command").textContent = `rdfq audit ${dataWords()} --dismissed dismissed.txt`;
byId("show").querySelector("[value=new]").hidden = !report.fixed;

byId("search").oninput = byId("show").onchange = applyFilter;
byId("chosen").lastChild.onclick = () => chooseCause(null, false);
byId("more").onclick = showMoreFindings;
byId("undo").onclick = undo;
for (const [id, [, , run]] of Object.entries(BULK)) {
  // A browser can change a field without a word, and nothing that is not listed may be decided.
  byId(id).onclick = () => (isListCurrent() ? run(bulkTargets(id)) : applyFilter());
}
byId("save").onclick = () => download("accepted.rdfp", patchOf(acceptedActions()));
byId("save-dismissed").onclick = () => download("dismissed.txt", dismissals());
byId("save-decisions").onclick = () => download("decisions.json", savedDecisions());
byId("load").onclick = () => byId("load-file").click();
byId("load-file").onchange = loadFile;
document.addEventListener("keydown", onKey);
// Another tab has this page too.
window.onstorage = ({ key }) => key === STORE && (restore(), refresh());
window.onbeforeunload = (event) => {
  if (!byId("unsaved").hidden && decisions.size > 0) event.preventDefault();
};

const { query = "", show = "all", cause = null, isRule = false } = history.state ?? {};
[byId("search").value, byId("show").value] = [query, show];
restore();
drawCauses();
chooseCause(cause, isRule);
drawFixed();
drawBlame();
drawRules();
drawMap();
drawCompleteness();
