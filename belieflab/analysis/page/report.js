const { template, figures, people } = JSON.parse(document.getElementById("data").textContent);
const CONFIG = { responsive: true, displayModeBar: false };
const SYMBOLS = ["circle", "diamond-open", "square-open", "triangle-up-open", "cross-thin-open"];

function draw(figure, data, layout) {
  const plot = figure.querySelector(".plot");
  plot.style.height = `${layout.height ?? 420}px`;
  return Plotly.react(plot, data, { ...layout, template }, CONFIG);
}

function offerDownload(figure) {
  figure.querySelector("button").addEventListener("click", () => {
    const plot = figure.querySelector(".plot");
    const filename = figure.getAttribute("aria-label").toLowerCase().replace(/\W+/g, "-");
    const size = { width: plot.clientWidth, height: plot.clientHeight };
    Plotly.downloadImage(plot, { format: "svg", filename, ...size });
  });
}

function personTraces(view, points) {
  const traces = view.series.map((name, series) => {
    const own = points.filter((point) => point[0] === series);
    const color = template.layout.colorway[series % template.layout.colorway.length];
    return {
      name,
      x: own.map((point) => point[1]),
      y: own.map((point) => point[2]),
      mode: "markers",
      marker: { color, symbol: SYMBOLS[series % SYMBOLS.length], size: series ? 11 : 8, line: { width: series ? 1.5 : 0 } },
    };
  });
  if (!view.diagonal || !points.length) return traces;
  const values = points.flatMap((point) => point.slice(1));
  const ends = [Math.min(...values), Math.max(...values)];
  const line = { color: "#9aa5ae", dash: "dot", width: 1.5 };
  return [{ x: ends, y: ends, mode: "lines", line, showlegend: false, hoverinfo: "skip" }, ...traces];
}

function personTable({ title, header, numeric }, rows) {
  const table = document.createElement("table");
  table.createCaption().textContent = title;
  const fill = (row, tag, cells) =>
    cells.forEach((text, column) => {
      const cell = row.appendChild(document.createElement(tag));
      cell.textContent = text;
      cell.classList.toggle("number", numeric[column]);
    });
  fill(table.createTHead().insertRow(), "th", header);
  const body = table.createTBody();
  rows.forEach((cells) => fill(body.insertRow(), "td", cells));
  const box = Object.assign(document.createElement("div"), { className: "table", tabIndex: 0 });
  box.append(table);
  return box;
}

function startPicker(article) {
  const view = people[article.dataset.people];
  const points = new Map(view.points);
  const tables = view.tables.map((table) => [table, new Map(table.rows)]);
  const select = article.querySelector("select");
  const show = () => {
    const name = select.value;
    const own = tables.filter(([, rows]) => rows.has(name));
    article
      .querySelector(".tables")
      .replaceChildren(...own.map(([table, rows]) => personTable(table, rows.get(name))));
    return draw(article.querySelector("figure"), personTraces(view, points.get(name) ?? []), {
      xaxis: { title: { text: view.x } },
      yaxis: { title: { text: view.y } },
      showlegend: true,
    });
  };
  select.addEventListener("change", show);
  for (const button of article.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => {
      const next = select.selectedIndex + Number(button.dataset.step);
      select.selectedIndex = (next + select.length) % select.length;
      show();
    });
  }
  return show();
}

for (const figure of document.querySelectorAll("figure")) {
  offerDownload(figure);
  const fixed = figures[figure.dataset.figure];
  await (fixed ? draw(figure, fixed.data, fixed.layout) : startPicker(figure.closest("article")));
  await new Promise((resolve) => setTimeout(resolve)); // let the reader scroll meanwhile
}
document.body.dataset.drawn = "true";
