// Shows the view that the URL names. A view has a `search` form, which needs no service, and its `content`.
// If it can be held to some of the documents, it has their `selectors`.

import { linkCounts } from "./counts.js";
import { h, notice } from "./dom.js";
import { restoreDrafts } from "./drafts.js";
import { showFrame } from "./frame.js";
import { current, go, rememberScroll, varied } from "./location.js";
import { problem } from "./problems.js";
import { ignoredSelection } from "./selection.js";
import { chosenModel, loadModels, modelNamed, models, modelsChanged } from "./served.js";
import * as compare from "./views/compare.js";
import * as corpus from "./views/corpus.js";
import * as keywords from "./views/keywords.js";
import * as lines from "./views/lines.js";
import * as pair from "./views/pair.js";
import * as search from "./views/search.js";
import * as terms from "./views/terms.js";
import * as word from "./views/word.js";

const VIEWS = { word, pair, terms, search, keywords, corpus, compare, lines };
const WATCH_SECONDS = 5;
const main = document.querySelector("main");
let visits = 0;

function viewName() {
  const { view, word1 } = current();
  if (Object.hasOwn(VIEWS, view)) return view;
  return word1 ? "pair" : "word";
}

// A link may name a model that is no longer served. It is taken out of the URL, and the reader is told.
function dropGoneModels() {
  return ["model", "corpus", "model1", "model2"].map((key) => {
    const name = current()[key];
    if (!name || modelNamed(name)) return null;
    history.replaceState(history.state, "", varied({ [key]: null }));
    return notice(`This service has no model called “${name}”, so you see ${key === "model" ? `“${chosenModel().name}”` : "another"} instead.`);
  });
}

// Without `scroll`, the reader stays where they are, and in the field that they are in.
async function show({ scroll, moveFocus, news } = {}) {
  const visit = ++visits;
  const name = viewName();
  const view = VIEWS[name];
  const notices = [news && notice(news)];
  let content, selectors;
  main.setAttribute("aria-busy", "true");
  main.classList.add("stale");
  try {
    await loadModels();
    if (visit !== visits) return;
    notices.push(dropGoneModels());
    showFrame(name);
    selectors = await view.selectors?.(current());
    content = await view.content(current(), chosenModel());
  } catch (error) {
    content = problem(error, { linkTo: view.corrected && ((word) => view.corrected(word, error)) });
  }
  if (visit !== visits) return;
  const focused = main.contains(document.activeElement) && document.activeElement.name;
  showFrame(name);
  main.replaceChildren(h(selectors ? "div" : "div.whole", {}, h("div", { role: "status" }, notices), selectors || ignoredSelection(), view.search?.(current()), content));
  restoreDrafts(main);
  main.classList.remove("stale");
  document.title = [main.querySelector("h1")?.textContent, "wordcompany"].filter(Boolean).join(" · ");
  (moveFocus ? main : main.querySelector(`[name="${focused}"]`))?.focus({ preventScroll: true });
  if (scroll !== undefined) scrollTo(0, scroll);
  await linkCounts(main);
  if (visit === visits) main.setAttribute("aria-busy", "false");
}

async function watch() {
  const isAtRest = () => !document.hidden && main.getAttribute("aria-busy") === "false";
  const changed = models.length > 0 && isAtRest() && (await modelsChanged().catch(() => false));
  if (changed && isAtRest()) await show({ news: "The service has loaded a new model, and this view is up to date with it." });
  setTimeout(watch, 1000 * WATCH_SECONDS);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!(target?.startsWith("?") || target === "#main")) return;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target === "#main") main.focus();
  else go(target);
});
const resume = () => show({ scroll: history.state?.scroll ?? 0 });
history.scrollRestoration = "manual"; // the browser would restore it before the view is there
addEventListener("scrollend", () => main.getAttribute("aria-busy") === "false" && rememberScroll());
addEventListener("visit", () => show({ scroll: 0, moveFocus: true }));
addEventListener("refresh", ({ detail }) => show({ news: detail }));
addEventListener("popstate", resume);
resume();
watch();
