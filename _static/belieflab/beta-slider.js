// <beta-slider low high unit>: two sliders that draw a beta density over the range low to high.
// Its two <label> children ask for the mean and the uncertainty. Answers are in percent of the range.

import { curve, quantile, sdCap } from "./beta.js";
import { copy, fill, formatNumber } from "./dom.js";
import "./slider.js";

const INTERVAL = 0.9;
const SIZE = 1000; // the plot's viewBox
const FIXED_TOP = 12; // the density at the top of the fixed scale

let fixedScale = false; // kept from one report to the next

class BetaSlider extends HTMLElement {
  moves = 0;

  connectedCallback() {
    if (this.mean) return;
    const low = Number(this.getAttribute("low") ?? 0);
    const span = Number(this.getAttribute("high") ?? 100) - low;
    const unit = this.getAttribute("unit") ?? "%";
    const rounded = (value) => formatNumber(Number(value.toFixed(span >= 100 ? 0 : span >= 10 ? 1 : 2)));
    this.place = (share) => rounded(low + share * span) + unit;

    const parts = copy("beta-slider-parts");
    [this.mean, this.sd] = parts.querySelectorAll("answer-slider");
    const labels = [...this.querySelectorAll("label")];
    [this.mean, this.sd].forEach((slider, i) => {
      slider.prepend(labels[i]);
      slider.toggleAttribute("scaled", low !== 0 || span !== 100);
    });
    this.paths = Object.fromEntries([...parts.querySelectorAll("path")].map((path) => [path.classList[0], path]));
    this.append(parts);
    this.mean.format = (value) => this.place(value / 100);
    this.sd.format = (value) => `± ${formatNumber((value * span) / 100)}`;
    this.sd.setLimit(100 * sdCap(0.5));
    this.querySelectorAll(".x-axis span").forEach((tick, i) => (tick.textContent = this.place(i / 4)));

    const toggle = this.querySelector("[type=checkbox]");
    toggle.checked = fixedScale;
    toggle.onchange = () => {
      fixedScale = toggle.checked;
      this.#draw();
    };
    this.addEventListener("answer", (event) => this.#moved(event.target));
  }

  #moved(slider) {
    this.moves++;
    if (slider === this.mean) this.sd.setLimit(100 * sdCap(this.mean.value / 100));
    this.#draw();
  }

  #draw() {
    if (this.mean.value === null) return;
    this.paths.mean.setAttribute("d", `M${(SIZE * this.mean.value) / 100} 0V${SIZE}`);
    if (this.sd.value === null) return;

    const points = curve(this.mean.value / 100, this.sd.value / 100);
    const { x, density } = points;
    const top = fixedScale ? FIXED_TOP : 1.1 * Math.max(...density);
    const [from, to] = [(1 - INTERVAL) / 2, (1 + INTERVAL) / 2].map((share) => quantile(points, share));
    const heights = density.map((height) => Math.round(SIZE * (1 - height / top)));
    // Whole numbers and no flat stretches keep the paths short, which is what makes a move cheap.
    const line = (left, right) => {
      let path = `M${Math.round(SIZE * left)} ${SIZE}`;
      const inside = x.flatMap((at, i) => (at >= left && at <= right ? [i] : []));
      path += `V${heights[inside[0]]}`;
      for (const i of inside) {
        if (heights[i] !== heights[i - 1] || heights[i] !== heights[i + 1]) path += `L${Math.round(SIZE * x[i])} ${heights[i]}`;
      }
      return `${path}H${Math.round(SIZE * right)}V${SIZE}`;
    };
    this.paths.curve.setAttribute("d", line(x[0], x.at(-1)));
    this.paths.band.setAttribute("d", line(from, to));
    this.classList.toggle("drawn", true);
    fill(this, { from: this.place(from), to: this.place(to), top: Number(top.toPrecision(2)) });
  }
}

customElements.define("beta-slider", BetaSlider);
