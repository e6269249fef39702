"use strict";
const WINDOW = { rows: 20, cols: 30 };
const USUAL = -1;

function make(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function sortable(table) {
  const headers = [...table.tHead.rows[0].cells];
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  headers.forEach((header, column) => {
    const label = header.textContent;
    header.textContent = "";
    make("button", header, { textContent: label });
    header.onclick = () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const text = (row) => row.cells[column].textContent.trim();
      const value = (row) => (Number.isNaN(+text(row)) ? -1e-9 : +text(row));
      const order = header.matches(".n") ? (a, b) => value(a) - value(b) : (a, b) => compare(text(a), text(b));
      table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => sign * order(a, b)));
    };
  });
}

// A grid of any size: a window of it as a table, under an overview if that is not all of it.
class Scene {
  constructor(figure) {
    Object.assign(this, JSON.parse(figure.firstElementChild.textContent));
    this.figure = figure;
    this.window = { rows: Math.min(this.rows, WINDOW.rows), cols: Math.min(this.cols, WINDOW.cols) };
    if (this.frames.length > 1) this.addControls();
    this.caption = make(this.rows ? "p" : "pre", figure, { ariaLive: "polite" });
    if (this.rows > WINDOW.rows || this.cols > WINDOW.cols) this.addOverview();
    this.holder = make("div", figure, { className: "panes" });
    this.addLegend();
    this.seek(this.start ?? 0);
  }

  addControls() {
    const controls = make("div", this.figure, { className: "controls" });
    make("button", controls, { textContent: "Back", onclick: () => this.seek(this.at - 1) });
    make("button", controls, { textContent: "Next", onclick: () => this.seek(this.at + 1) });
    this.slider = make("input", controls, { type: "range", max: this.frames.length - 1, ariaLabel: "Move" });
    this.slider.oninput = () => this.seek(+this.slider.value);
    document.addEventListener("keydown", (event) => {
      const wanted = { ArrowLeft: this.at - 1, ArrowRight: this.at + 1, Home: 0, End: Infinity }[event.key];
      if (wanted === undefined || event.altKey || event.defaultPrevented || !this.figure.offsetParent) return;
      event.preventDefault();
      this.seek(wanted);
    });
  }

  addOverview() {
    const fit = Math.min(6, 900 / this.cols, 500 / this.rows);
    const zoom = Math.floor(fit) || fit;
    const [width, height] = [this.cols, this.rows].map((cells) => Math.max(40, Math.round(cells * zoom)));
    this.canvas = make("canvas", this.figure, { width, height, tabIndex: 0, ariaLabel: "The whole grid" });
    const size = `${this.rows.toLocaleString()} by ${this.cols.toLocaleString()} cells`;
    make("p", this.figure, { className: "note", textContent: `${size}. Click the overview, or use its arrow keys, to look elsewhere.` });
    this.canvas.onclick = ({ offsetX, offsetY, target }) =>
      this.look((offsetY / target.clientHeight) * this.rows, (offsetX / target.clientWidth) * this.cols);
    this.canvas.onkeydown = (event) => {
      const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
      if (!step) return;
      event.preventDefault();
      this.look(this.top + ((step[0] + 1) * this.window.rows) / 2, this.left + ((step[1] + 1) * this.window.cols) / 2);
    };
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paint());
  }

  addLegend() {
    const key = make("p", this.figure, { className: "key" });
    const entry = (meaning) => {
      const item = make("span", key);
      const swatch = make("i", item, { className: "swatch" });
      item.append(meaning);
      return swatch;
    };
    for (const [mark, meaning] of Object.entries(this.legend)) {
      const swatch = entry(meaning);
      if (mark === "%") Object.assign(swatch, { className: "swatch chance", style: "--chance:.4" });
      else swatch.dataset.mark = mark;
    }
  }

  seek(wanted) {
    this.at = Math.max(0, Math.min(wanted, this.frames.length - 1));
    this.texts = this.panes.map((pane) => [...pane.text]);
    [this.marks, this.chances] = [[...this.frames[0].marks], [...this.frames[0].chances]];
    for (const { changes } of this.frames.slice(1, this.at + 1)) {
      for (const [cell, ...now] of changes) [this.texts[0][cell], this.marks[cell], this.chances[cell]] = now;
    }
    this.caption.textContent = this.frames[this.at].caption;
    this.caption.hidden = !this.caption.textContent;
    if (this.slider) this.slider.value = this.at;
    if (!this.rows) return;
    this.usualText ??= commonest(this.panes[0].text);
    const focus = ["*", "x"].map((mark) => this.marks.indexOf(mark)).find((cell) => cell >= 0) ?? 0;
    this.look(focus / this.cols, focus % this.cols);
  }

  chance(cell) {
    return this.chances[cell] === USUAL ? this.frames[this.at].usual : (this.chances[cell] ?? null);
  }

  look(row, col) {
    const start = (middle, span, length) => Math.max(0, Math.min(Math.floor(middle - span / 2), length - span));
    this.top = start(row, this.window.rows, this.rows);
    this.left = start(col, this.window.cols, this.cols);
    const scrolled = this.holder.querySelector(".scroll")?.scrollLeft;
    this.holder.replaceChildren();
    this.panes.forEach((pane, index) => this.tabulate(pane.title, this.texts[index]));
    if (scrolled) this.holder.querySelector(".scroll").scrollLeft = scrolled;
    if (this.canvas) this.paint();
  }

  tabulate(title, texts) {
    const pane = make("div", this.holder, { className: this.panes.length > 1 && title !== "actual" ? "given" : "" });
    if (this.panes.length > 1) make("h4", pane, { textContent: title });
    const roomy = this.rows <= 12 && this.cols <= 12;
    const table = make("table", make("div", pane, { className: "scroll" }), { className: roomy ? "cells roomy" : "cells" });
    const cols = Array.from({ length: this.window.cols }, (_, index) => this.left + index);
    const labels = make("tr", table);
    make("th", labels);
    for (const col of cols) make("th", labels, { textContent: col < 1000 || col % 5 === 0 ? col : "" });
    for (let row = this.top; row < this.top + this.window.rows; row++) {
      const line = make("tr", table);
      make("th", line, { textContent: row });
      for (const col of cols) {
        const cell = row * this.cols + col;
        const [chance, mark] = [this.chance(cell), this.marks[cell]];
        const td = make("td", line, { textContent: chance === null ? texts[cell] : `${chance}%` });
        td.title = `(${row},${col}) ${this.legend[mark] ?? ""}`;
        if (chance !== null) Object.assign(td, { className: "chance", style: `--chance:${chance / 100}` });
        else if (texts[cell] === this.usualText) td.className = "usual";
        if (mark !== " ") td.dataset.mark = mark;
      }
    }
  }

  paint() {
    const { width, height } = this.canvas;
    const pen = this.canvas.getContext("2d");
    const style = getComputedStyle(this.figure);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const [across, down] = [width / this.cols, height / this.rows];
    const box = (cell, least) => {
      const [x, y] = [(cell % this.cols) * across, Math.floor(cell / this.cols) * down];
      return [Math.floor(x), Math.floor(y), Math.max(least, Math.ceil(across)), Math.max(least, Math.ceil(down))];
    };
    const layer = (fill, least, strength) => {
      pen.fillStyle = fill;
      for (let cell = 0; cell < this.marks.length; cell++) {
        const alpha = +strength(cell);
        if (!alpha) continue;
        pen.globalAlpha = alpha;
        pen.fillRect(...box(cell, least));
      }
      pen.globalAlpha = 1;
    };
    pen.fillStyle = colour("well");
    pen.fillRect(0, 0, width, height);
    const plain = (cell) => this.marks[cell] === " " && this.chance(cell) === null;
    const heated = "%" in this.legend;
    layer(`rgb(${colour("heat")})`, 1, (cell) => this.chance(cell) !== null && 0.14 + 0.008 * this.chance(cell));
    layer(colour("good"), 1, (cell) => this.marks[cell] === "o" && 0.8);
    layer(colour("ink"), 1, (cell) => !heated && plain(cell) && this.texts[0][cell] !== this.usualText && 0.3);
    layer(colour("bad"), heated ? 1 : 3, (cell) => this.marks[cell] === "x");
    pen.strokeStyle = colour("accent");
    pen.lineWidth = 2;
    const outline = [this.window.cols * across, this.window.rows * down].map((length) => Math.max(2, length - 2));
    pen.strokeRect(this.left * across + 1, this.top * down + 1, ...outline);
  }
}

function commonest(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

document.querySelectorAll("table.sortable").forEach(sortable);
document.querySelectorAll("figure.scene").forEach((figure) => new Scene(figure));
for (const section of document.querySelectorAll(".choices")) {
  section.querySelector("select").onchange = ({ target }) =>
    section.querySelectorAll(".choice").forEach((choice, index) => (choice.hidden = index !== target.selectedIndex));
}
