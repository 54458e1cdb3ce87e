// Terms are N-Triples text.

const XSD = "^^<http://www.w3.org/2001/XMLSchema#";
const DAY = String.raw`-?\d{4,}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`;
const CLOCK = String.raw`([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?`;
const ZONE = String.raw`(Z|[+-]\d\d:\d\d)?`;
const DECIMAL = String.raw`[+-]?(\d+\.?\d*|\.\d+)`;
const FORMS = [
  [/^(.*[iI]nteger|(unsigned)?([lL]ong|[iI]nt|[sS]hort|[bB]yte))$/, String.raw`[+-]?\d+`, "42"],
  [/^decimal$/, DECIMAL, "1.5"],
  [/^(double|float)$/, String.raw`${DECIMAL}([eE][+-]?\d+)?|[+-]?INF|NaN`, "1.5e3"],
  [/^boolean$/, "true|false|0|1", "true"],
  [/^date$/, DAY + ZONE, "2020-03-14"],
  [/^dateTime(Stamp)?$/, `${DAY}T${CLOCK}${ZONE}`, "2020-03-14T09:30:00"],
  [/^time$/, CLOCK + ZONE, "09:30:00"],
  [/^gYear$/, String.raw`-?\d{4,}` + ZONE, "2020"],
];

const isLiteral = (term) => term.startsWith('"');
const isColumn = (term) => term.startsWith("<urn:rdfq:table:");
const suffixOf = (literal) => literal.slice(literal.lastIndexOf('"') + 1);
const textOf = (term) =>
  isLiteral(term) ? JSON.parse(term.slice(0, term.lastIndexOf('"') + 1)) : term.replace(/^<|>$/g, "");

// A language tag, or the name of a datatype.
const sortOf = (term) => (isLiteral(term) ? suffixOf(term).replace(/^\^\^<.*[#/:](.+)>$/, "$1") : "link");

// With the escapes that rdfq writes, so that one term has one text.
function quoted(text) {
  const named = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  const escape = (c) => named[c] ?? `\\u${c.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return `"${text.toWellFormed().replace(/["\\\p{Cc}]/gu, escape)}"`;
}

// The term that typed text stands for, in the place of `model`, or what is wrong with it. A cell takes any text.
function typedTerm(text, model, isCell) {
  if (!isLiteral(model)) {
    const isIri = /^[a-z][a-z\d+.-]*:[^\s\p{Cc}<>"{}|^`\\]+$/iu.test(text);
    return isIri ? { term: `<${text}>` } : { fault: "Type a whole IRI, such as http://example.org/ada" };
  }
  const form = suffixOf(model).startsWith(XSD) && FORMS.find(([name]) => name.test(sortOf(model)));
  if (!form || new RegExp(`^(${form[1]})$`).test(text)) return { term: quoted(text) + suffixOf(model) };
  return isCell ? { term: quoted(text) } : { fault: `Type a value of ${sortOf(model)}, such as ${form[2]}` };
}
