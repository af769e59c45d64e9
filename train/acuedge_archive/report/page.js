// Draws the report from its data. A record's text only ever becomes a text node.
const data = JSON.parse(document.getElementById("data").textContent);
const { say, features } = data;
const COLOURS = ["#cfd3ce", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#7b3fa0", "#8c5a2b"];
const FIRST_GROUPS = 30;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (section, ...nodes) => document.querySelector(`#${section} .result`).replaceChildren(...nodes.flat());
const nameOf = (column) => features[column][1];
const fullName = (column) => `${nameOf(column)} (${say[features[column][0]]})`;
const short = (column) => (nameOf(column).length > 14 ? nameOf(column).slice(0, 13) + "…" : nameOf(column));
const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const row = (...cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell)));
const table = (heads, bodies) =>
  html("table", {}, html("thead", {}, html("tr", {}, heads.map((head) => html("th", {}, say[head] ?? head)))), bodies);
const chip = (column) =>
  html("button", { class: features[column][0], title: fullName(column), onclick: () => visit(column) }, nameOf(column));
const bar = (kind, share, text) =>
  html("span", { class: "figure" }, html("span", { class: `bar ${kind}`, style: `width:${110 * share}px` }), text);

function overview() {
  const bodies = data.kinds.map(([kind, recorded]) => {
    const columns = [...features.keys()].filter((column) => features[column][0] === kind);
    const commonest = columns.slice(0, 8).map((column) => filled(chip(column), {}, [html("small", {}, " ", features[column][2])]));
    return html("tbody", {}, row(say[kind], percent(recorded), columns.length, commonest));
  });
  show("overview", table(["kind", "recorded", "features", "commonest"], bodies));
}

function themes(wanted = "", all = false) {
  const holds = (columns) => columns.some((column) => nameOf(column).toLowerCase().includes(wanted));
  const groups = data.themes.groups
    .map(([findings, own]) => [findings, own.filter(([treatments]) => holds([...findings, ...treatments]))])
    .filter(([, own]) => own.length);
  const bodies = groups.slice(0, all ? undefined : FIRST_GROUPS).map(([findings, own]) =>
    html("tbody", {}, own.map(([treatments, count, score, lift], at) =>
      row(at ? "" : findings.map(chip), treatments.map(chip), count, score.toFixed(1), lift?.toFixed(1) ?? ""))));
  const more = html("button", { onclick: () => themes(wanted, true) }, `${say["show-all"]} (${groups.length})`);
  show("themes", table(["findings", "treatment", "visits", "score", "lift"], bodies), bodies.length < groups.length ? [more] : []);
}

function enrichment(chosen) {
  const bodies = data.kinds.flatMap(([kind]) => {
    const rows = data.enrichment[chosen].filter(([column]) => features[column][0] === kind);
    return !rows.length ? [] : html("tbody", {}, rows.map(([column, both, total, rest, odds, q], at) =>
      row(at ? "" : say[kind], chip(column), `${both}/${total}`, bar("", both / total, percent(both / total)), percent(rest),
        bar(odds < 1 ? "under" : "odds", Math.min(Math.abs(Math.log10(odds)) / 2, 1), odds),
        html(q < 0.05 ? "b" : "span", {}, q < 0.001 ? "<0.001" : q.toFixed(3)))));
  });
  const near = data.embedding.neighbours[chosen] ?? [];
  show("enrichment", html("h3", {}, `${fullName(chosen)} · ${say.visits} ${features[chosen][2]}`),
    near.length ? [html("p", {}, say.nearest, " ", near.map(chip))] : [],
    table(["kind", "feature", "visits", "with", "without", "odds", "q"], bodies));
}

function visit(column) {
  enrichment(column);
  document.querySelector("#enrichment input").value = "";
  document.getElementById("enrichment").scrollIntoView();
}

function choose(typed) {
  const wanted = typed.trim().toLowerCase();
  const tests = [(name) => name === wanted, (name) => name.startsWith(`${wanted} (`), (name) => name.includes(wanted)];
  const names = features.map((_, column) => fullName(column).toLowerCase());
  const column = tests.map((test) => names.findIndex(test)).find((found) => found >= 0);
  if (column === undefined) show("enrichment", html("p", {}, say["no-feature"]));
  else enrichment(column);
}

function correlation() {
  const { columns, phi, together } = data.correlation;
  const margin = 150, cell = Math.min(26, 750 / columns.length), reading = html("p", {}, say["point-at"]);
  const label = (column, attributes) =>
    svg("text", { ...attributes, "data-feature": column, "dominant-baseline": "middle", onclick: () => visit(column) }, short(column));
  const cells = columns.map((first, y) => columns.map((second, x) => {
    const r = phi[y][x];
    const about = `${fullName(first)} ${features[first][2]} × ${fullName(second)} ${features[second][2]}: r = ${r.toFixed(2)}, ${say.together} ${together[y][x]}`;
    return svg("rect", {
      x: margin + x * cell, y: margin + y * cell, width: cell - 0.6, height: cell - 0.6, fill: r < 0 ? "#1f5fae" : "#b8431a",
      "fill-opacity": 0.03 + 0.97 * Math.abs(r), onpointerenter: () => (reading.textContent = about),
    }, svg("title", {}, about));
  }));
  const labels = columns.map((column, at) => [
    label(column, { x: margin - 4, y: margin + (at + 0.5) * cell, "text-anchor": "end" }),
    label(column, { transform: `translate(${margin + (at + 0.5) * cell} ${margin - 4}) rotate(-90)` }),
  ]);
  const scale = [-1, -0.5, 0, 0.5, 1].map((r, at) => [
    svg("rect", { x: 4 + 26 * at, y: 90, width: 25, height: 14, fill: r < 0 ? "#1f5fae" : "#b8431a", "fill-opacity": 0.03 + 0.97 * Math.abs(r) }),
    svg("text", { x: 16 + 26 * at, y: 118, "text-anchor": "middle" }, r),
  ]);
  show("correlation", reading, svg("svg", { viewBox: `0 0 900 ${margin + cell * columns.length}` }, cells, labels, scale));
}

function embedding() {
  const { pairs, places } = data.embedding;
  const at = (column) => [110 + 680 * places[column][0], 20 + 680 * places[column][1]];
  const lines = pairs.map(([first, second]) => svg("path", { d: `M${at(first)}L${at(second)}`, stroke: "#aab5b2" }));
  const plot = svg("svg", { viewBox: "0 0 900 720" }, lines, Object.keys(places).map((column) => {
    const fill = ["herb", "point", "therapy"].includes(features[column][0]) ? "#2d8577" : "#c8682f";
    return svg("circle", { cx: at(column)[0], cy: at(column)[1], r: 3.5, fill }, svg("title", {}, fullName(column)));
  }));
  const listed = pairs.map(([first, second, cosine]) => html("li", {}, chip(first), chip(second), cosine.toFixed(2)));
  show("embedding", plot, html("ol", {}, listed));
  const taken = Object.keys(places).map((column) => [at(column)[0] - 3, at(column)[1] - 3, 6, 6]);
  for (const column of Object.keys(places)) {
    const text = svg("text", { "data-feature": column, onclick: () => visit(column) }, short(column));
    const [x, y] = at(column), width = plot.appendChild(text).getComputedTextLength();
    const boxes = [0, -12, 12, -24, 24].flatMap((dy) => [x + 5, x - 5 - width].map((left) => [left, y + dy - 6, width, 12]));
    const free = ([a, b, w, h]) => taken.every(([c, d, v, k]) => a >= c + v || c >= a + w || b >= d + k || d >= b + h);
    const box = boxes.find(free) ?? boxes[0];
    taken.push(box);
    filled(text, { x: box[0], y: box[1] + 10 }, []);
  }
}

function map(alone = -1) {
  const { groups, dots } = data.map, canvas = html("canvas", { width: 1800, height: 1500, role: "img", "aria-label": say.map });
  const pen = canvas.getContext("2d"), radius = dots.length > 5000 ? 3.5 : dots.length > 500 ? 5 : 9;
  const colourOf = (group) => (alone < 0 || group === alone ? group : 0);
  for (const [x, y, group] of [...dots].sort((a, b) => Math.sign(colourOf(a[2])) - Math.sign(colourOf(b[2])))) {
    pen.fillStyle = COLOURS[colourOf(group)];
    pen.beginPath();
    pen.arc(170 + 1460 * x, 20 + 1460 * y, radius, 0, 7);
    pen.fill();
  }
  const legend = [say.other, ...groups.map(nameOf)].map((name, group) =>
    html("button", { "aria-pressed": group === alone, onclick: () => map(group === alone || !group ? -1 : group) },
      html("span", { class: "swatch", style: `background:${COLOURS[group]}` }), name));
  show("map", html("div", {}, legend.slice(1), legend[0]), canvas);
}

const parts = {
  overview: [features, overview],
  themes: [data.themes.groups, themes],
  enrichment: [features, () => enrichment(Math.max(features.findIndex(([kind]) => kind === "symptom"), 0))],
  correlation: [data.correlation.columns, correlation],
  embedding: [data.embedding.pairs, embedding],
  map: [data.map.dots, map],
};
for (const [section, [content, draw]] of Object.entries(parts)) {
  if (content.length) draw();
  else show(section, html("p", {}, say["too-few"]));
}
filled(document.getElementById("names"), {}, features.map((_, column) => html("option", { value: fullName(column) })));
document.querySelector("#enrichment input").oninput = (event) => choose(event.target.value);
document.querySelector("#themes input").oninput = (event) => themes(event.target.value.trim().toLowerCase());
