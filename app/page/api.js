// The public API. A failure becomes an Error that carries the problem document.

import { current } from "./location.js";

async function request(path, parameters, options = {}) {
  const model = /^(models|compare)/.test(path) ? undefined : current().model;
  const given = Object.entries({ model, ...parameters }).filter(([, value]) => value !== undefined);
  const token = sessionStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { ...options, headers });
  if (response.ok) return parameters.format ? response.text() : response.json();
  const problem = await response.json().catch(() => ({ detail: `The service answered ${response.status}.` }));
  throw Object.assign(new Error(problem.detail), problem);
}

export const get = (path, parameters = {}) => request(path, parameters);

export const post = (path, body, parameters = {}) =>
  request(path, parameters, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
