// Every view has a URL. These read it, make links from it, and change it.

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

// `model` is the reader's choice, which links carry along. `corpus` stands in for it in one view only.
export const modelInUrl = () => current().corpus || current().model;

// URLSearchParams decodes what it can of a damaged link, where decodeURIComponent would throw.
export const fragment = () => new URLSearchParams(`=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("");

export function href(parameters, text = "") {
  const given = Object.entries({ model: current().model, ...parameters }).filter(([, value]) => value);
  return `?${new URLSearchParams(given)}${text && `#${encodeURIComponent(text)}`}`;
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
