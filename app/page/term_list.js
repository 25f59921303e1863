// A list of terms as people paste it: one a line, or cells of a spreadsheet, some in quotes.

const QUOTED = String.raw`"((?:[^"]|"")*)"|“([^”]*)”|'([^'\n]*)'`;
const cellsBetween = (marks) =>
  new RegExp(String.raw`[ \u00a0]*(?:${QUOTED})[ \u00a0]*(?=[${marks}]|$)|((?:[^${marks}]|(?<=\d),(?=\d{3}))+)`, "g");
const CELL = cellsBetween(String.raw`\r\n\t`);
const ITEM = cellsBetween(String.raw`\r\n\t,;`);

// Commas and semicolons part terms only where nothing else does, since a cell such as "Fruit, dried" is one term.
export function readTerms(text, atCommas = !/[\r\n\t]/.test(text)) {
  const cells = [...text.matchAll(atCommas ? ITEM : CELL)].map(([, ...kinds]) => kinds.find((cell) => cell !== undefined));
  return [...new Set(cells.map((cell) => cell.replaceAll('""', '"').replace(/\s+/g, " ").trim()).filter(Boolean))];
}

export function writeTerms(terms) {
  const needsQuotes = (term) => /^["“']|""/.test(term) || (terms.length === 1 && /[,;]/.test(term));
  return terms.map((term) => (needsQuotes(term) ? `"${term.replaceAll('"', '""')}"` : term)).join("\n");
}
