// Every view has a URL. These read it, make links from it, and change it.

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

export function href(parameters, fragment = "") {
  const given = Object.entries({ model: current().model, ...parameters }).filter(([, value]) => value);
  return `?${new URLSearchParams(given)}${fragment && `#${encodeURIComponent(fragment)}`}`;
}

export function go(url) {
  if (new URL(url, location).href !== location.href) history.pushState(null, "", url);
  dispatchEvent(new Event("visit"));
}
