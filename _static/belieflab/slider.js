// <answer-slider name min max step unit>: a slider with no answer until the participant gives one.
// Its <label> child is the question. It fires "answer" whenever its value changes.

import { copy, formatNumber, setText } from "./dom.js";

const THUMB_PX = 28;

let count = 0;

class AnswerSlider extends HTMLElement {
  touched = false;
  typed = "";
  format = (value) => formatNumber(value) + (this.getAttribute("unit") ?? "");

  connectedCallback() {
    if (this.input) return;
    const ends = { low: this.getAttribute("low"), high: this.getAttribute("high") };
    this.append(copy("slider-parts", ends));
    const input = (this.input = this.querySelector("input"));
    this.output = this.querySelector(".value");
    this.name = this.getAttribute("name");
    this.limit = Number(this.getAttribute("max"));
    for (const name of ["min", "max", "step"]) input[name] = this.getAttribute(name) ?? 1;
    input.value = (Number(input.min) + this.limit) / 2;
    input.id = this.querySelector("label").htmlFor = `slider-${++count}`;

    input.addEventListener("input", () => this.set(input.value));
    input.addEventListener("keydown", (event) => this.#key(event));
    input.addEventListener("blur", () => (this.typed = ""));
    this.#followPointer(this.querySelector(".track"));
    for (const button of this.querySelectorAll("[data-nudge]")) {
      button.onclick = () => this.set(input.valueAsNumber + button.dataset.nudge * input.step);
    }
  }

  /** The answer, or null. The last notch stands for `limit`, which need not be a whole step. */
  get value() {
    return this.touched ? Math.min(this.input.valueAsNumber, this.limit) : null;
  }

  set(value) {
    this.typed = "";
    this.input.value = value;
    if (this.input.value === this.chosen) return;
    this.chosen = this.input.value;
    this.touched = true;
    this.classList.toggle("touched", true);
    this.#draw();
    this.dispatchEvent(new Event("answer", { bubbles: true }));
  }

  /** A lower limit pushes the answer down, and a higher one lets it return to what was chosen. */
  setLimit(limit) {
    this.limit = limit;
    this.input.max = (Math.ceil(limit / this.input.step) * this.input.step).toFixed(6);
    if (!this.touched) return;
    this.input.value = this.chosen;
    this.#draw();
  }

  #draw() {
    const { min, max, value } = this.input;
    setText(this.output, (this.input.ariaValueText = this.format(this.value)));
    this.output.style.left = `calc(${THUMB_PX / 2}px + (100% - ${THUMB_PX}px) * ${(value - min) / (max - min)})`;
  }

  // Native sliders ignore a press on the hidden handle, and on iPhones any press beside it.
  #followPointer(track) {
    const follow = (event) => {
      const box = this.input.getBoundingClientRect();
      const share = (event.clientX - box.left - THUMB_PX / 2) / (box.width - THUMB_PX);
      this.set(Number(this.input.min) + share * (this.input.max - this.input.min));
    };
    track.onpointerdown = (event) => {
      if (event.button !== 0) return;
      track.setPointerCapture(event.pointerId);
      // A finger may be starting to scroll, so it answers only by moving sideways or lifting.
      if (event.pointerType !== "touch") follow(event);
    };
    track.onpointermove = track.onpointerup = (event) => {
      const scrolling = event.type === "pointermove" && Math.abs(event.movementY) > Math.abs(event.movementX);
      if (track.hasPointerCapture(event.pointerId) && !(scrolling && event.pointerType === "touch")) follow(event);
    };
    track.onmousedown = (event) => {
      event.preventDefault();
      this.input.focus({ preventScroll: true });
    };
  }

  // Besides the arrow keys: the space bar chooses the middle, and a number can be typed.
  #key(event) {
    const { key } = event;
    if (key === " ") {
      event.preventDefault();
      this.set(this.input.value);
    } else if (/^([\d.,]|Backspace)$/.test(key) && !this.hasAttribute("scaled")) {
      let typed = key === "Backspace" ? this.typed.slice(0, -1) : this.typed + key.replace(",", ".");
      if (!(Number(typed) <= Math.max(100, this.limit))) typed = key.replace(/\D/, ""); // a new number
      if (typed) this.set(Number(typed));
      this.typed = typed;
    }
  }
}

customElements.define("answer-slider", AnswerSlider);
