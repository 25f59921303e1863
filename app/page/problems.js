// What went wrong, in plain words, and always with a way on.

import { code, h, hint, link } from "./dom.js";
import { form } from "./forms.js";
import { refresh, varied } from "./location.js";
import { chosenModel } from "./served.js";
import { listed, sentence, whole } from "./wording.js";

// Why a word is missing, and what would bring it in.
export function whyMissing(reason, { words, settings } = chosenModel()) {
  const isCut = settings.max_words && words >= settings.max_words;
  if (reason === "stop word") {
    return { why: "is a stop word, or of a kind that this model leaves out", remedy: ["To include it, build the model with ", code("--stopwords none"), " or, for an address, a key or a long number, ", code("--keep-identifiers"), "."] };
  }
  if (reason === "no contexts") {
    return { why: "never stands near enough other words to be judged", remedy: "A model built from more text may know it." };
  }
  if (reason === "not a term") {
    return { why: "was not counted as a term of its own", remedy: ["To make it one, list it in a file, and build the model with ", code("--phrases FILE"), "."] };
  }
  if (reason === "rare or absent") {
    return { why: "is not in this corpus, or is too rare for this model", remedy: "Check the spelling, or build a model from text that uses it more." };
  }
  if (reason === "too rare" && isCut) {
    const remedy = ["For rarer words, build a model from your own text: ", code("wordcompany build FOLDER -o my.npz"), "."];
    return { why: `is not among the ${whole(settings.max_words)} commonest words, which are all that this model keeps`, remedy };
  }
  if (reason === "too rare") {
    const why = `occurs fewer than ${settings.min_count} times, which is too rare for this model`;
    return { why, remedy: ["To include it, add more text, or build the model with ", code("--min-count 1"), "."] };
  }
  return { why: "was never seen in this corpus", remedy: "Check the spelling, or build a model from text that uses it." };
}

export const didYouMean = ({ suggestions }, linkTo) => suggestions?.length > 0 && [" Did you mean ", listed(suggestions.map((word) => linkTo(word))), "?"];

function tokenForm() {
  const field = h("label", {}, "Token", h("input", { name: "token", type: "password", required: true }));
  return form("Sign in", field, ({ token }) => {
    sessionStorage.setItem("token", token.trim());
    refresh();
  });
}

function cause({ status, timedOut, detail, message }) {
  if (timedOut) return "The service took too long to answer. It may be busy.";
  if (status === 0 || (status >= 502 && !detail)) return "The service cannot be reached. Check that it is running, and that you are connected.";
  return sentence(detail || message || `The service answered with error ${status}`);
}

export function problem(error, { linkTo = link, retry = refresh } = {}) {
  const alert = (...content) => h("div.notice", { role: "alert" }, content);
  if (error.reason && error.detail.endsWith("in the selected documents")) {
    return alert(`${error.detail}. `, h("a", { href: varied({ where: [] }) }, "Look in all the documents"));
  }
  if (error.reason) {
    const { why, remedy } = whyMissing(error.reason);
    return alert(h("p", {}, `“${error.word}” ${why}.`, didYouMean(error, linkTo)), h("p", {}, remedy));
  }
  if (error.status === 401) {
    const wasRefused = sessionStorage.getItem("token") !== null;
    return [alert(wasRefused ? "That token was not accepted. Try again." : "This service needs a token. Whoever runs it can give you one."), tokenForm()];
  }
  if ([413, 422].includes(error.status)) return alert(h("p", {}, "That cannot be answered as it stands. Change it, and ask again."), hint(cause(error)));
  return alert(cause(error), h("button.quiet", { type: "button", click: () => retry() }, "Retry"));
}
