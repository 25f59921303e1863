// Charts by Plotly, which is large, and so is fetched only when one is drawn.

import { h } from "./dom.js";
import { go, href } from "./location.js";

let loading;
const plotly = () =>
  (loading ??= new Promise((resolve) => {
    document.head.append(h("script", { src: "static/plotly.min.js", load: () => resolve(window.Plotly) }));
  }));

export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// Plotly reads labels as a kind of HTML.
const asText = (word) => word.replace(/[&<>%$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export function points(entries, x, y, style = {}) {
  const words = entries.map(({ word }) => word);
  const marker = { color: colour("accent"), size: 6, opacity: 0.7 };
  const trace = { x: entries.map(x), y: entries.map(y), text: words.map(asText), customdata: words };
  return { ...trace, mode: "markers", hoverinfo: "text", showlegend: false, marker, ...style };
}

export function axis(title, type = "log") {
  return { title: { text: title }, type, gridcolor: colour("line"), zeroline: false, automargin: true, dtick: type === "log" ? 1 : undefined };
}

export function chart(description, traces, layout) {
  const element = h("div.chart", { role: "img", "aria-label": description });
  const look = {
    margin: { l: 10, r: 10, t: 10, b: 10 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    font: { color: colour("ink"), family: "system-ui, sans-serif" },
    legend: { x: 1, xanchor: "right" },
    dragmode: false,
    hovermode: "closest",
  };
  // It can be drawn only once it is in the page and has a width.
  const watcher = new ResizeObserver(async () => {
    if (!element.clientWidth) return;
    watcher.disconnect();
    await (await plotly()).newPlot(element, traces, { ...look, ...layout }, { displayModeBar: false, responsive: true });
    element.on("plotly_click", ({ points: [{ customdata: word }] }) => word && go(href({ word })));
  });
  watcher.observe(element);
  return element;
}

export const discardCharts = (parent) => parent.querySelectorAll(".js-plotly-plot").forEach((plot) => window.Plotly.purge(plot));
