// The public API. A failure becomes an Error that carries the problem document; with no answer, its status is 0.

import { modelInUrl, queryString } from "./location.js";

const PATIENCE_SECONDS = { models: 8, taxonomy: 120, shifts: 120, other: 30 };

// A header holds bytes, and the service compares them as UTF-8.
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

export function authorization() {
  const token = sessionStorage.getItem("token");
  return token ? { Authorization: `Bearer ${asBytes(token)}` } : {};
}

async function request(path, parameters, options = {}) {
  const model = /^(models|compare)/.test(path) ? undefined : modelInUrl();
  const given = Object.entries({ model, ...parameters }).filter(([, value]) => value != null && value !== "");
  const headers = { ...options.headers, ...authorization() };
  const signal = AbortSignal.timeout(1000 * (PATIENCE_SECONDS[path] ?? PATIENCE_SECONDS.other));
  let response;
  try {
    response = await fetch(`${path}?${queryString(given)}`, { ...options, headers, signal });
    if (response.ok) return await (parameters.format ? response.blob() : response.json());
  } catch {
    throw Object.assign(new Error(), { status: 0, timedOut: signal.aborted });
  }
  const problem = await response.json().catch(() => ({})); // a proxy's own errors are not JSON
  throw Object.assign(new Error(), { status: response.status }, problem);
}

export const get = (path, parameters = {}) => request(path, parameters);

export const post = (path, body, parameters = {}) =>
  request(path, parameters, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// For what an older or plainer model declines to answer. Any other failure stays one.
export function declined(error) {
  if (error.status !== 422) throw error;
  return null;
}
