// A list that is cut says how long it is, and opens.

import { linkCounts } from "./counts.js";
import { h, hint } from "./dom.js";
import { problem } from "./problems.js";
import { table } from "./tables.js";
import { whole } from "./wording.js";

export const MOST_RESULTS = 10_000; // the service's limit
const STEP = 300;

export const extent = (shown, total) => (total ? `${whole(shown)} of ${whole(total)}` : `The first ${whole(shown)}`);

// `load` gives the first so many rows. A ranking of the whole vocabulary, such as the neighbours, has no `total`.
export function cutTable(name, { rows, total, load }, columns) {
  const list = h("div.list", { tabindex: -1 });
  const failure = h("div.failure");

  const draw = (shown, asked) => {
    const isCut = total === undefined ? shown.length > 0 && shown.length >= asked : shown.length < total;
    const next = Math.min(shown.length + STEP, total ?? Infinity, MOST_RESULTS);
    const opener = isCut && next > shown.length && h("button.quiet", { type: "button", click: () => open(next) }, next === total ? "Show all" : "Show more");
    const footing = (isCut || shown !== rows) && hint(extent(shown.length, total), opener);
    list.replaceChildren(h("div", {}, table(name, shown, columns, footing), failure));
  };

  const open = async (size) => {
    failure.replaceChildren();
    try {
      draw(await load(size), size);
    } catch (error) {
      return failure.append(h("div", {}, problem(error, { retry: () => open(size) })));
    }
    list.classList.add("opened");
    list.focus({ preventScroll: true }); // the button that had the focus is gone
    await linkCounts(list);
  };

  draw(rows, rows.length);
  return list;
}

// For a list that is all there, of which `rows` are shown at first.
export const foldedTable = (name, rows, all, columns) =>
  cutTable(name, { rows, total: all.length, load: (size) => all.slice(0, size) }, columns);
