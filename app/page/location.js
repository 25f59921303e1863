// Every view has a URL. These read it, make links from it, and change it.

// `where` and `against` are lists of conditions on documents.
export function current() {
  const given = new URLSearchParams(location.search);
  const conditions = (name) => given.getAll(name).filter(Boolean);
  return { ...Object.fromEntries(given), where: conditions("where"), against: conditions("against") };
}

// A list becomes a repeated parameter.
export const queryString = (entries) => new URLSearchParams(entries.flatMap(([name, value]) => [value].flat().map((each) => [name, each])));

// `model` is the reader's choice, which links carry along. `corpus` stands in for it in one view only.
export const modelInUrl = () => current().corpus || current().model;

// URLSearchParams decodes what it can of a damaged link, where decodeURIComponent would throw.
export const fragment = () => new URLSearchParams(`=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("");

// The selection of documents is carried along too, but not to another model, whose fields may differ.
export function href(parameters, text = "") {
  const { model, where } = current();
  const staysInModel = (parameters.model ?? model) === model;
  const given = Object.entries({ model, ...parameters, where: parameters.where ?? (staysInModel && where) }).filter(([, value]) => value);
  return `?${queryString(given)}${text && `#${encodeURIComponent(text)}`}`;
}

// This view, with some parameters changed.
export const varied = (changes) => href({ ...current(), ...changes }, fragment());

export const rememberScroll = () => history.replaceState({ scroll: scrollY }, "");

// Shows the view again, perhaps with some news, and leaves the reader where they are.
export const refresh = (news) => dispatchEvent(new CustomEvent("refresh", { detail: news }));

export function go(url, { stay = false } = {}) {
  rememberScroll();
  if (new URL(url, location).href !== location.href) history.pushState(null, "", url);
  dispatchEvent(new Event(stay ? "refresh" : "visit"));
}
