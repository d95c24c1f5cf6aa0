// One step on screen: its form, its clocks and its answer.

import { copy } from "./dom.js";

const DOUBLE_CLICK_MS = 300;

// The open instructions hide the screen as much as another tab does.
const covered = () => document.hidden || document.querySelector("dialog").open;

export class Screen {
  constructor(step, storageKey) {
    Object.assign(this, step); // step, screen, view, topic
    this.storageKey = storageKey;
    this.ended = new AbortController();
    // Time on screen adds up over reloads of the same step.
    const before = JSON.parse(sessionStorage.getItem(storageKey));
    this.before = before?.step === this.step ? before : { shown_ms: 0, tab_hidden: false };
    this.wasHidden = document.hidden;
    this.banked = 0;
    this.visibleSince = covered() ? null : performance.now();
    this.askedAt = performance.now();

    const { signal } = this.ended;
    document.addEventListener("visibilitychange", () => this.#visibilityChanged(), { signal });
    window.addEventListener("pagehide", () => this.#remember(), { signal });
  }

  /** Show this step's template, filled from its view and any further values. */
  show(values = {}) {
    const form = (this.form = document.createElement("form"));
    form.noValidate = true;
    form.dataset.screen = this.screen;
    form.dataset.step = this.step;
    form.append(copy(`${this.screen}-screen`, { ...this.view, ...values }));
    form.addEventListener("submit", (event) => event.preventDefault());
    // A double click or a held key must not answer the next screen too.
    form.addEventListener("click", (event) => {
      const echo = event.detail > 1 && this.#visibleMs() < DOUBLE_CLICK_MS;
      if (echo && event.target.closest("button:not([data-rapid])")) event.preventDefault();
    });
    form.addEventListener("keydown", (event) => {
      if (event.repeat && (event.key === "Enter" || event.key === " ")) event.preventDefault();
    });
    document.querySelector("main").replaceChildren(form);
    this.focus();
    return form;
  }

  focus() {
    const heading = this.form.querySelector("h1");
    if (heading) heading.tabIndex = -1;
    (this.form.querySelector("[data-focus] input, button[data-focus]") ?? heading)?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }

  /** Resolves with the button pressed, once `complete()` holds. Until then the hint is shown. */
  submitted(complete = () => true) {
    return new Promise((resolve) => {
      const listener = (event) => {
        const done = complete();
        for (const hint of this.form.querySelectorAll(".hint")) hint.hidden = done;
        if (!done) return;
        this.form.removeEventListener("submit", listener);
        resolve(event.submitter);
      };
      this.form.addEventListener("submit", listener);
    });
  }

  /** The sliders' values and the pressed button's, once every slider has been set. */
  async answer() {
    const sliders = [...this.form.querySelectorAll("answer-slider")];
    const button = await this.submitted(() => {
      const untouched = sliders.find((slider) => slider.value === null);
      untouched?.input.focus();
      return !untouched;
    });
    const answer = Object.fromEntries(sliders.map((slider) => [slider.name, slider.value]));
    if (button?.name) answer[button.name] = button.value;
    const graph = this.form.querySelector("beta-slider");
    return graph ? { ...answer, moves: graph.moves } : answer;
  }

  /** Resolves when this screen has been in a visible tab for so long. */
  async wait(seconds) {
    for (let left; (left = 1000 * seconds - this.#visibleMs()) > 0; ) {
      await new Promise((resolve) => setTimeout(resolve, covered() ? 200 : left));
    }
  }

  /** Response time counts from here, not from when the screen appeared. */
  startAsking() {
    this.askedAt = performance.now();
  }

  timing() {
    return {
      response_ms: Math.round(performance.now() - this.askedAt),
      shown_ms: Math.round(this.before.shown_ms + this.#visibleMs()),
      tab_hidden: this.before.tab_hidden || this.wasHidden,
    };
  }

  #visibleMs() {
    return this.banked + (this.visibleSince === null ? 0 : performance.now() - this.visibleSince);
  }

  #visibilityChanged() {
    this.banked = this.#visibleMs();
    this.visibleSince = covered() ? null : performance.now();
    this.wasHidden ||= document.hidden;
  }

  #remember() {
    sessionStorage.setItem(this.storageKey, JSON.stringify({ step: this.step, ...this.timing() }));
  }
}
