// Plots. Places are percentages and colours are the style sheet's, so nothing is redrawn for a new width or theme.

import { h, link, svg } from "./dom.js";
import { href } from "./location.js";

const MAP_LINES = 18;
const LETTER_PIXELS = 8.5;
const short = new Intl.NumberFormat("en", { notation: "compact" }).format;

function logScale(values) {
  const low = Math.floor(Math.log10(Math.min(...values)));
  const high = Math.max(Math.log10(Math.max(...values)), low + 1);
  const ticks = Array.from({ length: Math.floor(high) - low + 1 }, (_, step) => 10 ** (low + step));
  return { ticks, share: (value) => (Math.log10(value) - low) / (high - low) };
}

function linearScale(values) {
  const high = Math.max(1, Math.ceil(Math.max(...values)));
  return { ticks: Array.from({ length: high + 1 }, (_, step) => step), share: (value) => value / high };
}

// An axis has a title, and a value for each entry. `curve` has a name, and entries of its own.
export function scatter(entries, xAxis, yAxis, curve) {
  const [across, up] = [xAxis, yAxis].map(({ value, linear }) => (linear ? linearScale : logScale)(entries.map(value)));
  const x = (value) => `${100 * across.share(value)}%`;
  const y = (value) => `${100 - 100 * up.share(value)}%`;
  const dot = (entry) =>
    svg("a", { href: href({ word: entry.word }), tabindex: -1 },
      svg("circle", { cx: x(xAxis.value(entry)), cy: y(yAxis.value(entry)), r: 3 }), svg("title", {}, entry.word));
  const stretch = ([x2, y2], before) => {
    const [x1, y1] = curve.points[before];
    return svg("line.curve", { x1: x(x1), y1: y(y1), x2: x(x2), y2: y(y2) });
  };
  return h("div.chart", {},
    h("p.hint", {}, `↑ ${yAxis.title}`, curve && h("span.legend", {}, `— ${curve.name}`)),
    svg("svg", { role: "img", "aria-label": `${yAxis.title} against ${xAxis.title}` },
      across.ticks.map((tick) => [svg("line", { x1: x(tick), x2: x(tick), y2: "100%" }), svg("text.across", { x: x(tick), y: "100%", dy: 18 }, short(tick))]),
      up.ticks.map((tick) => [svg("line", { y1: y(tick), y2: y(tick), x2: "100%" }), svg("text.up", { x: -7, y: y(tick), dy: 4 }, short(tick))]),
      entries.map(dot),
      curve?.points.slice(1).map(stretch)),
    h("p.hint.across", {}, `${xAxis.title} →`));
}

// Ticks at 1, 2 or 5 times a power of ten, about `count` of them.
function roundTicks(low, high, count) {
  const rough = (high - low) / count || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, number) => Number(((first + number) * step).toPrecision(12)));
}

// Whole numbers, such as years, get round labels. Others, such as months, get those of the points nearest to round places.
function labelsAlong(points) {
  const ticks = roundTicks(points[0].place, points.at(-1).place, innerWidth < 680 ? 3 : 8);
  if (points.every(({ place }) => Number.isInteger(place))) return ticks.filter(Number.isInteger).map((tick) => ({ place: tick, value: tick }));
  const nearest = (tick) => points.reduce((best, point) => (Math.abs(point.place - tick) < Math.abs(best.place - tick) ? point : best));
  return [...new Set(ticks.map(nearest))];
}

// A point has a `value` and its `place` along the axis, a `rate` between `low` and `high`, a `title`, and the `url` of its lines.
// Rates are drawn up to `top`.
export function timeline(points, { across, up, top }) {
  const [first, last] = [points[0].place, points.at(-1).place];
  const x = (place) => `${(100 * (place - first)) / (last - first || 1)}%`;
  const y = (rate) => `${100 - (100 * Math.min(rate, top)) / top}%`;
  const interval = ({ place, low, high }) => svg("line.interval", { x1: x(place), x2: x(place), y1: y(low), y2: y(high) });
  const stretch = ({ place, rate }, before) => svg("line.trend", { x1: x(points[before].place), y1: y(points[before].rate), x2: x(place), y2: y(rate) });
  const dot = ({ place, rate, title, url }) => svg("a", { href: url, tabindex: -1 }, svg("circle", { cx: x(place), cy: y(rate), r: 3.5 }), svg("title", {}, title));
  return h("div.chart", {},
    h("p.hint", {}, `↑ ${up}`, points.some(({ high }) => high > top) && ". Intervals are cut off at the top."),
    svg("svg", { role: "img", "aria-label": `${up} by ${across}`, style: `--thickness: clamp(1px, ${30 / points.length}vw, 10px)` },
      labelsAlong(points).map(({ place, value }) => svg("text.across", { x: x(place), y: "100%", dy: 18 }, String(value))),
      roundTicks(0, top, 6).map((tick) => [svg("line", { y1: y(tick), y2: y(tick), x2: "100%" }), svg("text.up", { x: -9, y: y(tick), dy: 4 }, short(tick))]),
      points.filter(({ low }) => low !== null).map(interval), points.slice(1).map(stretch), points.map(dot)),
    h("p.hint.across", {}, `${across} →`));
}

// A rate within its interval, drawn in a table's cell on a scale that ends at `top`.
export function intervalBar({ rate, low, high }, top) {
  const share = (value) => `${(100 * Math.min(value, top)) / top}%`;
  return h("div.range", { style: `--low: ${share(low)}; --rate: ${share(rate)}; --high: ${share(high)}` });
}

function shareOfRange(values) {
  const low = Math.min(...values);
  return values.map((value) => (value - low) / (Math.max(...values) - low || 1));
}

// Each word takes the free line that is nearest to its own, so none covers another. With no free line it is left out.
export function wordMap(points) {
  const width = Math.min(innerWidth - 62, 600);
  const [xs, ys] = ["x", "y"].map((key) => shareOfRange(points.map((point) => point[key])));
  const lines = Array.from({ length: MAP_LINES }, (_, number) => ({ height: number / (MAP_LINES - 1), taken: [] }));
  const labels = points.map(({ word }, place) => {
    const length = (LETTER_PIXELS * (word.length + 1)) / width;
    const start = xs[place] * (1 - length);
    const free = lines.filter(({ taken }) => taken.every(([from, to]) => to <= start || start + length <= from));
    const [line] = free.sort((a, b) => Math.abs(a.height - ys[place]) - Math.abs(b.height - ys[place]));
    line?.taken.push([start, start + length]);
    return line && h("span", { style: `--x: ${100 * xs[place]}%; --y: ${100 * line.height}%` }, link(word));
  });
  return h("div.map", {}, labels);
}
