// <beta-slider low high unit>: two sliders that draw a beta density over the range low to high.
// Its two <label> children ask for the mean and the uncertainty. Answers are in percent of the range.

import { curve, quantile, sdCap } from "./beta.js";
import { copy, fill, formatNumber } from "./dom.js";
import "./slider.js";

const INTERVAL = 0.9;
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
    this.querySelector(".mean").setAttribute("d", `M${this.mean.value} 0V100`);
    if (this.sd.value === null) return;

    const points = curve(this.mean.value / 100, this.sd.value / 100);
    const top = fixedScale ? FIXED_TOP : 1.1 * Math.max(...points.density);
    const at = (x, i) => `${(100 * x).toFixed(2)} ${(100 - (100 * points.density[i]) / top).toFixed(1)}`;
    const outline = `M0 100H${100 * points.x[0]}L${points.x.map(at).join("L")}V100H100`;
    const [from, to] = [(1 - INTERVAL) / 2, (1 + INTERVAL) / 2].map((share) => quantile(points, share));
    for (const path of this.querySelectorAll(".curve, .band")) path.setAttribute("d", outline);
    this.querySelector(".band").style.clipPath = `inset(0 ${100 - 100 * to}% 0 ${100 * from}%) view-box`;
    this.classList.add("drawn");
    fill(this, { from: this.place(from), to: this.place(to), top: Number(top.toPrecision(2)) });
  }
}

customElements.define("beta-slider", BetaSlider);
