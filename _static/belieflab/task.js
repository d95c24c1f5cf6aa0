// Runs a task's page: shows each step that the server gives, and sends back its answer.

import { connect, showStatus, submitPage } from "./connection.js";
import { copy } from "./dom.js";
import "./pictures.js";
import { Screen } from "./screen.js";
import "./slider.js";

const shared = {
  async instructions(screen) {
    const pages = instructionsOn(screen.topic);
    for (let at = 0; at < pages.length; ) {
      const form = screen.show({ page: at + 1, pages: pages.length, several: pages.length > 1, first: at === 0 });
      form.prepend(pages[at].cloneNode(true));
      screen.focus();
      at += (await screen.submitted())?.value === "back" ? -1 : 1;
    }
    return {};
  },

  async quiz(screen) {
    const { questions, wrong, choices } = screen.view;
    const form = screen.show({ retry: wrong.length > 0 });
    const all = copy("quiz-questions");
    for (const name of questions) {
      const question = all.querySelector(`[data-question="${name}"]`);
      for (const input of question.querySelectorAll("input")) {
        Object.assign(input, { name, checked: !wrong.includes(name) && choices[name] === input.value });
      }
      if (wrong.includes(name)) question.append(copy("quiz-wrong"));
      form.querySelector(".questions").append(question);
    }
    await screen.submitted(() => questions.every((name) => new FormData(form).has(name)));
    return { choices: Object.fromEntries(new FormData(form)) };
  },
};

function plain(screen) {
  screen.show();
  return screen.answer();
}

function instructionsOn(topic) {
  return [...copy("instructions-pages").querySelectorAll(`[data-topic="${topic}"]`)];
}

/** `screens` maps a screen's name to a function that shows it and resolves with its answer. */
export function runTask(screens = {}) {
  const { socket: path } = document.body.dataset;
  const dialog = document.querySelector("dialog");
  let screen;

  const covering = new MutationObserver(() => document.dispatchEvent(new Event("visibilitychange")));
  covering.observe(dialog, { attributeFilter: ["open"] });
  document.addEventListener("click", (event) => {
    if (!screen || !event.target.closest("[data-help]")) return;
    dialog.querySelector(".pages").replaceChildren(...instructionsOn(screen.topic));
    dialog.showModal();
    dialog.scrollTop = 0;
  });

  async function onStep(step) {
    screen?.ended.abort();
    if (step.done) return submitPage(new URLSearchParams(), showStatus);
    const own = (screen = new Screen(step, path));
    document.querySelector("progress").value = step.progress;
    const answer = await (screens[step.screen] ?? shared[step.screen] ?? plain)(own);
    if (own !== screen) return;
    own.form.inert = true;
    send({ step: step.step, answer, ...own.timing() });
  }

  const send = connect(path, onStep, showStatus);
}
