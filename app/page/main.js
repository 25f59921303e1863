// Shows the view that the URL names.

import { get } from "./api.js";
import { discardCharts } from "./charts.js";
import { h, problem } from "./dom.js";
import { choice, form } from "./forms.js";
import { current, go, href } from "./location.js";
import { compareView } from "./views/compare.js";
import { corpusView } from "./views/corpus.js";
import { pairView } from "./views/pair.js";
import { termsView } from "./views/terms.js";
import { wordView } from "./views/word.js";

const VIEWS = new Map([["Word", wordView], ["Pair", pairView], ["Terms", termsView], ["Corpus", corpusView], ["Compare", compareView]]);
const main = document.querySelector("main");
let visits = 0;

function showFrame(name, models, model) {
  const tabs = [...VIEWS.keys()].filter((tab) => tab !== "Compare" || models.length > 1);
  const tab = (each) => h("a", { href: href({ view: each !== "Word" && each.toLowerCase() }), "aria-current": each === name && "page" }, each);
  const change = ({ target }) => go(href({ ...current(), model: target.value }) + location.hash);
  const names = models.map((each) => each.name);
  const offered = names.length > 1 && name !== "Compare";
  document.querySelector("nav").replaceChildren(...tabs.map(tab));
  document.querySelector("#choices").replaceChildren(offered ? choice("Model", "model", names, model.name, change) : "");
  document.querySelector("#credit").textContent = model.settings.credit ?? "";
}

function tokenForm() {
  const field = h("label", {}, "Token", h("input", { name: "token", type: "password", required: true, pattern: "[ -~]+" }));
  return form("Sign in", field, ({ token }) => {
    sessionStorage.setItem("token", token);
    return location.href;
  });
}

async function show(moveFocus) {
  const visit = ++visits;
  const parameters = current();
  const implied = parameters.view ?? (parameters.word1 ? "pair" : "word");
  const name = [...VIEWS.keys()].find((each) => each.toLowerCase() === implied) ?? "Word";
  main.setAttribute("aria-busy", "true");
  let content;
  try {
    const { models } = await get("models");
    const model = models.find((each) => each.name === parameters.model) ?? models[0];
    if (visit === visits) showFrame(name, models, model);
    content = await VIEWS.get(name)(parameters, model, models);
  } catch (error) {
    content = [problem(error), error.status === 401 && tokenForm()];
  }
  if (visit !== visits) return;
  discardCharts(main);
  main.replaceChildren(h("div", {}, content));
  main.setAttribute("aria-busy", "false");
  document.title = `${main.querySelector("h1")?.textContent ?? name} · wordcompany`;
  if (moveFocus) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!(target?.startsWith("?") || target === "#main") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target === "#main") main.focus();
  else go(target);
});
addEventListener("visit", () => show(true));
addEventListener("popstate", () => show(false));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => show(false));
show(false);
