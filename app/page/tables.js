// Tables that can be saved as CSV. A column has a title, a value for each row, and a way to show it.

import { contextLink, decimal, download, h, hint, link, thinMark, whole } from "./dom.js";

export const text = (title, key, show = (value) => value) => ({ title, key, show });
export const word = (title = "Word", view = {}) => text(title, "word", (value, row) => [link(value, view), thinMark(row.frequency)]);
export const context = () => text("Context", "context", contextLink);
export const count = (title, key = "count") => ({ title, key, show: whole, kind: ".number" });
export const score = (title, key, digits = 2) => ({ title, key, show: (value) => decimal(value, digits), kind: ".number.bar" });

function csvCell(value) {
  if (typeof value === "number") return value;
  const cell = String(value ?? "");
  return `"${(/^\s*[=+\-@]/.test(cell) ? "'" : "") + cell.replaceAll('"', '""')}"`;
}

export function table(name, rows, columns) {
  if (!rows.length) return hint("None found.");
  const cell = (row, { key, show, kind = "" }) => {
    const share = kind.includes("bar") && (100 * row[key]) / Math.max(...rows.map((other) => other[key]), 1e-9);
    return h(`td${kind}`, { style: share && `--share: ${Math.max(share, 0)}%` }, show(row[key], row));
  };
  const lines = [columns.map(({ title }) => title), ...rows.map((row) => columns.map(({ key }) => row[key]))];
  const head = h("tr", {}, columns.map(({ title, kind }) => h(kind ? "th.number" : "th", { scope: "col" }, title)));
  const body = rows.map((row) => h("tr", {}, columns.map((column) => cell(row, column))));
  return [
    h("div.scroll", {}, h("table", {}, h("thead", {}, head), h("tbody", {}, body))),
    download("CSV", `${name}.csv`, () => `\ufeff${lines.map((line) => line.map(csvCell).join(",")).join("\r\n")}\r\n`),
  ];
}

export const titled = (title, content) => h("div", {}, h("h3", {}, title), content);
export const sideBySide = (...parts) => h("div.columns", {}, parts);
