import "/static/belieflab/beta-slider.js";
import { copy, fill, moneyFormat } from "/static/belieflab/dom.js";

// What each lesson of the tour asks for. Their wording is in screens.html.
const GOALS = [
  (graph) => graph.mean.value >= 65 && graph.mean.value <= 75,
  (graph) => graph.sd.value !== null && graph.sd.value < 5,
  (graph) => graph.sd.value > 15,
  (graph) => graph.mean.value <= 10,
  (graph) => graph.querySelector("[type=checkbox]").checked,
];

export default {
  async tour(screen) {
    const form = screen.show({ lessons: GOALS.length });
    const graph = form.querySelector("beta-slider");
    for (const [index, reached] of GOALS.entries()) {
      fill(form, { lesson: index + 1 });
      for (const text of form.querySelectorAll("[data-lesson]")) text.hidden = text.dataset.lesson != index + 1;
      window.scrollTo(0, 0);
      await screen.submitted(() => reached(graph));
    }
    graph.querySelector("[type=checkbox]").click(); // back to the default scale
    return {};
  },

  reveal(screen) {
    const form = screen.show({ earnings: moneyFormat()(screen.view.earnings) });
    form.querySelector("tbody").append(...screen.view.urns.map((urn) => copy("revealed-urn", urn)));
    return screen.answer();
  },
};
