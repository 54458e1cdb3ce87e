// Two texts, with the characters that differ marked.

// Past this many comparisons, all between the common start and end counts as changed.
const MOST_COMPARISONS = 1e6;
// How much of a long unchanged stretch is shown at each of its ends, unless all is asked for.
const CONTEXT = 40;

// Runs of [text, side], where the side is 0 for the old text alone, 1 for the new, and null for both.
function runs(old, now) {
  const [a, b] = [[...old], [...now]];
  let [start, end] = [0, 0];
  while (start < Math.min(a.length, b.length) && a[start] === b[start]) start++;
  while (start + end < Math.min(a.length, b.length) && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [x, y] = [a, b].map((it) => it.slice(start, it.length - end).join("").match(/[\p{L}\p{N}]+|[^]/gu) ?? []);
  const pieces = [[a.slice(0, start).join(""), null], ...aligned(x, y), [a.slice(a.length - end).join(""), null]];
  return pieces.reduce((all, [text, side]) => {
    if (all.at(-1)?.[1] === side) all.at(-1)[0] += text;
    else if (text) all.push([text, side]);
    return all;
  }, []);
}

// By their longest common subsequence.
function aligned(x, y) {
  if (x.length * y.length > MOST_COMPARISONS) return [[x.join(""), 0], [y.join(""), 1]];
  const longest = Array.from({ length: x.length + 1 }, () => new Uint32Array(y.length + 1));
  for (let i = x.length - 1; i >= 0; i--) {
    for (let j = y.length - 1; j >= 0; j--) {
      longest[i][j] = x[i] === y[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const pieces = [];
  for (let [i, j] = [0, 0]; i < x.length || j < y.length; ) {
    if (x[i] === y[j]) pieces.push([x[i++], null]), j++;
    else if (j === y.length || (i < x.length && longest[i + 1][j] >= longest[i][j + 1])) pieces.push([x[i++], 0]);
    else pieces.push([y[j++], 1]);
  }
  return pieces;
}

const code = (c) => `⟨U+${c.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`;
const SIGNS = { " ": "␣", "\n": "↵", "\t": "⇥" };
// A single space between words is as it looks.
const visible = (text) =>
  text.replace(/[\p{Cc}\p{Cf}\p{Z}]/gu, (c, at) =>
    c === " " && /\S \S/.test(text.slice(Math.max(at - 1, 0), at + 2)) ? c : (SIGNS[c] ?? code(c)),
  );

function abridged(text, isWhole) {
  const all = [...text];
  return isWhole || all.length < 3 * CONTEXT ? text : `${all.slice(0, CONTEXT).join("")} … ${all.slice(-CONTEXT).join("")}`;
}

// The old text and the new, as elements.
function contrasted(old, now, isWhole) {
  const all = runs(old, now);
  return ["del", "ins"].map((tag, own) => {
    const piece = ([text, side]) => (side === null ? abridged(text, isWhole) : side === own && element(tag, {}, visible(text)));
    return isolated(...all.map(piece));
  });
}
