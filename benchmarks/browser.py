"""What a participant's browser spends: a slider move, the first task page, and the next screen.

python benchmarks/browser.py        needs the dev extra and Chromium on PATH
"""

import shutil
import sys
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from belieflab.workspace import write_study
from benchmarks.harness.servers import Server
from tests.browser.driver import Driver

MOVES, ROUNDS = 120, 7

# Each move gets a frame of its own, so that its style, layout and paint are counted.
ANIMATE = """async ([kind, moves]) => {
    const { curve } = await import("/static/belieflab/beta.js");
    const input = document.querySelector("[name=mean] input");
    for (let i = 0; i < moves; i++) {
        const mean = 20 + (i % 60);
        if (kind === "slider") {
            input.value = mean;
            input.dispatchEvent(new Event("input", { bubbles: true }));
        } else {
            const { x, density } = curve(mean / 100, 0.1);
            await Plotly.react("plotly", [{ x, y: density, fill: "tozeroy" }], { height: 250 });
        }
        await new Promise(requestAnimationFrame);
    }
}"""

TIME_TO_NEXT = """async () => {
    const form = document.querySelector("main form");
    form.querySelector("answer-slider")?.set(40);
    const next = new Promise((done) =>
        new MutationObserver(done).observe(form.parentNode, { childList: true }));
    const began = performance.now();
    [...form.querySelectorAll(".actions button")].at(-1).click();
    await next;
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""


def main() -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        write_study(study := Path(scratch, "study"))
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with Server(study) as server:
            slider(Driver(chromium), server)
            next_screen(Driver(chromium), server)


def slider(driver: Any, server: Server) -> None:
    page = driver.page
    page.goto(server.url + server.create_session("urn_task", 1)["link"])
    driver.play(until="report")
    tools = driver.context.new_cdp_session(page)
    tools.send("Network.clearBrowserCache")
    page.reload()
    driver.screen()
    entries = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
    print(f"cold first task page: {page.evaluate(entries) / 1000:.0f} KB")

    driver.slide(page.query_selector("[name=sd]"), 0.3)
    page.add_script_tag(url="/static/plotly.min.js")
    page.evaluate("document.body.insertAdjacentHTML('afterbegin', '<div id=plotly></div>')")
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_ms() -> np.ndarray:
        spent = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
        own = sum(spent[f"{part}Duration"] for part in ("Script", "RecalcStyle", "Layout"))
        return 1000 * np.array([own, spent["TaskDuration"]])

    rounds: dict[str, list[np.ndarray]] = {"slider": [], "plotly": []}
    for _ in range(ROUNDS):
        for kind, costs in rounds.items():
            before = busy_ms()
            page.evaluate(ANIMATE, [kind, MOVES])
            costs.append((busy_ms() - before) / MOVES)
    ours, plotly = (np.median(costs, axis=0) for costs in rounds.values())
    for index, what in enumerate(["script, style and layout", "the whole frame, paint included"]):
        print(
            f"main thread per move, {what}: slider {ours[index]:.2f} ms, "
            f"Plotly.react {plotly[index]:.2f} ms, ratio {plotly[index] / ours[index]:.1f}"
        )


def next_screen(driver: Any, server: Server) -> None:
    session = server.create_session("optimal_stopping", 1, stopping_conditions="study2 options=80")
    driver.page.goto(server.url + session["link"])
    driver.play(until="rating")
    for name, count in (("rating", 179), ("price", 79)):
        driver.play(until=name)
        times = [driver.page.evaluate(TIME_TO_NEXT) for _ in range(count)]
        p95 = quantiles(times, n=20)[-1]
        print(f"click to the next {name}'s frame: median {median(times):.0f} ms, p95 {p95:.0f} ms")


if __name__ == "__main__":
    main()
