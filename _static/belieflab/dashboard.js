// The admin report: fetches the session's summary every few seconds and redraws it.

const REFRESH_MS = 5000;
const MOST_LISTED = 100;
const COLOURS = {
  working: "#1c5bb8",
  stuck: "#d98a00",
  gone: "#8b93a3",
  finished: "#0f6b66",
  "failed quiz": "#c62f2f",
  "no consent": "#5d4a8a",
};

const root = document.getElementById("dashboard");
const part = (name) => root.querySelector(`[data-part="${name}"]`);

/** People counted by `group`, stacked by their state. */
function chart(name, people, group, categories) {
  const traces = Object.entries(COLOURS).map(([state, color]) => {
    const groups = people.filter((person) => person.state === state).map(group);
    const y = categories.map((category) => groups.filter((other) => other === category).length);
    return { type: "bar", name: state, x: categories, y, marker: { color }, visible: groups.length > 0 };
  });
  const layout = {
    barmode: "stack",
    height: 260,
    margin: { t: 10, r: 10, b: 40, l: 45 },
    xaxis: { type: "category", automargin: true },
    yaxis: { title: { text: "People" }, tickformat: ",d", dtick: people.length < 12 ? 1 : undefined },
    showlegend: true,
  };
  Plotly.react(part(name), traces, layout, { displayModeBar: false, responsive: true });
}

function list(people) {
  const worrying = people.filter(
    (person) => ["stuck", "gone"].includes(person.state) || person.flags.length || person.quiz_failures > 1,
  );
  worrying.sort((a, b) => (b.state === "stuck") - (a.state === "stuck"));
  const body = part("people");
  body.replaceChildren();
  for (const person of worrying.slice(0, MOST_LISTED)) {
    const idle = person.state === "finished" ? "" : Math.floor(person.idle_minutes);
    const progress = `${Math.round(100 * person.progress)}%`;
    const cells = [person.who, person.state, person.task, progress, idle, person.quiz_failures, person.flags.join(", ")];
    const row = body.insertRow();
    for (const text of cells) row.insertCell().textContent = text;
  }
  part("listed").textContent = `${Math.min(worrying.length, MOST_LISTED)} of ${worrying.length} shown`;
}

function draw({ slots, states, median_minutes, cost, people }) {
  const figures = {
    arrived: `${people.length} of ${slots}`,
    finished: states.finished ?? 0,
    stuck: `${states.stuck ?? 0} / ${states.gone ?? 0}`,
    quiz: `${people.filter((person) => person.quiz_failures).length} / ${states["failed quiz"] ?? 0}`,
    flagged: people.filter((person) => person.flags.length).length,
    minutes: median_minutes?.toFixed(1) ?? "–",
    cost,
  };
  for (const [name, text] of Object.entries(figures)) part(name).textContent = text;
  const tenths = Array.from({ length: 11 }, (_, tenth) => `${10 * tenth}%`);
  chart("progress", people, (person) => tenths[Math.floor(10 * person.progress)], tenths);
  const conditions = [...new Set(people.map((person) => person.condition).filter(Boolean))].sort();
  part("balance").parentElement.hidden = !conditions.length;
  chart("balance", people, (person) => person.condition, conditions);
  list(people);
}

async function refresh() {
  try {
    if (!document.hidden) draw(await (await fetch(root.dataset.url)).json());
    part("offline").hidden = true;
  } catch {
    part("offline").hidden = false;
  }
  setTimeout(refresh, REFRESH_MS);
}

refresh();
