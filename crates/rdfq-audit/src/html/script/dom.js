// The data, and the making of elements.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

async function unpacked(data) {
  if (typeof data !== "string") return data;
  const text = atob(data);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
const report = await unpacked(JSON.parse(byId("report").textContent));
const { findings, terms, labels } = report;

// Strings become text nodes, never markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.onclick = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child || child === 0));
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

// Text from the data keeps its own direction, and lends it to nothing round it.
const isolated = (...children) => element("bdi", {}, ...children);

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
}

// `fault` says what is wrong with an answer, if anything is.
function ask(question, first, fault, use) {
  const [dialog, answer] = [byId("question"), byId("answer")];
  byId("asked").textContent = question;
  answer.value = first;
  answer.oninput = () => answer.setCustomValidity(fault(answer.value) ?? "");
  answer.oninput();
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    use(answer.value);
  };
  byId("cancel").onclick = () => dialog.close();
  dialog.showModal();
  answer.select();
}
