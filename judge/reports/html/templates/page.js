"use strict";
const WINDOW = { rows: 20, cols: 30 };
const USUAL = -1;
const MOVE = "*";
const ALTERNATIVE = "+";

function make(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function sortable(table) {
  const headers = [...table.tHead.rows[0].cells];
  const labels = headers.map((header) => header.textContent);
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const storageKey = `sort ${location.pathname} ${table.id}`;

  function sort(column, sign) {
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const value = (text) => (Number.isNaN(+text) ? parseFloat(text.replaceAll(",", "")) || -1e-9 : +text);
    const order = headers[column].matches(".n") ? (a, b) => value(a) - value(b) : compare;
    const rows = [...table.tBodies[0].rows].map((row) => ({ row, text: row.cells[column].textContent.trim() }));
    rows.sort((a, b) => sign * order(a.text, b.text));
    table.tBodies[0].replaceChildren(...rows.map(({ row }) => row));
  }

  // Each sort keeps the order of ties, so all of them are repeated when the reader comes back.
  let sorts = JSON.parse(sessionStorage.getItem(storageKey) ?? "[]").filter(({ label }) => labels.includes(label));
  sorts.forEach(({ label, sign }) => sort(labels.indexOf(label), sign));
  headers.forEach((header, column) => {
    const label = labels[column];
    header.textContent = "";
    make("button", header, { textContent: label });
    header.onclick = () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      sort(column, sign);
      sorts = [...sorts.filter((earlier) => earlier.label !== label), { label, sign }];
      sessionStorage.setItem(storageKey, JSON.stringify(sorts));
    };
  });
}

// A grid of any size: a window of it as a table, under an overview if that is not all of it.
class Scene {
  constructor(figure) {
    Object.assign(this, JSON.parse(figure.firstElementChild.textContent));
    this.figure = figure;
    this.window = { rows: Math.min(this.rows, WINDOW.rows), cols: Math.min(this.cols, WINDOW.cols) };
    if (this.isReplay) this.addControls();
    this.caption = make(this.rows ? "p" : "pre", figure, { className: "caption", ariaLive: "polite" });
    this.holder = make("div", figure, { className: "panes" });
    this.scrollers = this.rows ? this.panes.map((pane) => this.addPane(pane.title)) : [];
    if (this.rows > WINDOW.rows || this.cols > WINDOW.cols) this.addOverview();
    this.addLegend();
    this.seek(this.start ?? 0);
    // A hidden board has no width to scroll by, and turning a phone changes it.
    if (this.rows) new ResizeObserver(() => this.scrollToTarget()).observe(this.holder);
  }

  get isReplay() {
    return this.frames.length > 1;
  }

  addControls() {
    this.figure.classList.add("replay");
    this.figure.tabIndex = 0;
    const controls = make("div", this.figure, { className: "controls" });
    make("button", controls, { textContent: "Back", onclick: () => this.step(this.at - 1) });
    make("button", controls, { textContent: "Next", onclick: () => this.step(this.at + 1) });
    // Without autocomplete, the browser does not put the slider back by itself, away from the board's move.
    const slider = { type: "range", max: this.frames.length - 1, ariaLabel: "Move", autocomplete: "off" };
    this.slider = make("input", controls, slider);
    this.slider.oninput = () => this.step(+this.slider.value);
  }

  addPane(title) {
    const several = this.panes.length > 1;
    const pane = make("div", this.holder, { className: several && title !== "actual" ? "given" : "" });
    if (several) make("h4", pane, { textContent: title });
    return make("div", pane, { className: "scroll" });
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
    for (const [mark, meaning] of Object.entries(this.legend)) {
      const findable = !this.isReplay && [MOVE, ALTERNATIVE].includes(mark);
      const item = make(findable ? "button" : "span", key);
      const swatch = make("i", item, { className: "swatch" });
      item.append(meaning);
      if (mark === "%") Object.assign(swatch, { className: "swatch chance", style: "--chance:.4" });
      else swatch.dataset.mark = mark;
      if (findable) item.onclick = () => this.find(mark);
    }
  }

  find(mark) {
    this.lookAtCell(this.marks.indexOf(mark));
    this.holder.scrollIntoView({ block: "nearest" });
  }

  // A move that the reader asked for, so the board and its controls should be on the screen.
  step(wanted) {
    this.seek(wanted);
    this.holder.scrollIntoView({ block: "nearest" });
    this.slider.parentElement.scrollIntoView({ block: "nearest" });
  }

  seek(wanted) {
    this.at = Math.max(0, Math.min(wanted, this.frames.length - 1));
    this.texts = this.panes.map((pane) => [...pane.text]);
    this.marks = [...this.frames[0].marks];
    this.chances = [...this.frames[0].chances];
    let lastMove = this.marks.indexOf(MOVE);
    for (const { changes } of this.frames.slice(1, this.at + 1)) {
      for (const [cell, text, mark, chance] of changes) {
        this.texts[0][cell] = text;
        this.marks[cell] = mark;
        this.chances[cell] = chance;
        if (mark === MOVE) lastMove = cell;
      }
    }
    this.caption.textContent = this.frames[this.at].caption;
    this.caption.hidden = !this.caption.textContent;
    if (this.slider) this.slider.value = this.at;
    if (!this.rows) return;
    this.usualText ??= this.findUsualText();
    this.lookAtCell([this.marks.indexOf(MOVE), lastMove, this.marks.indexOf("x")].find((cell) => cell >= 0) ?? 0);
  }

  // The text that is drawn faintly: that of cells which have a chance, or else the commonest.
  findUsualText() {
    const texts = [...this.panes[0].text];
    const uncertain = texts.filter((_, cell) => (this.frames[0].chances[cell] ?? null) !== null);
    return commonest(uncertain.length ? uncertain : texts);
  }

  chance(cell) {
    return this.chances[cell] === USUAL ? this.frames[this.at].usual : (this.chances[cell] ?? null);
  }

  lookAtCell(cell) {
    this.look(Math.floor(cell / this.cols), cell % this.cols);
  }

  look(row, col) {
    const within = (value, last) => Math.max(0, Math.min(Math.floor(value), last));
    this.target = { row: within(row, this.rows - 1), col: within(col, this.cols - 1) };
    this.top = within(row - this.window.rows / 2, this.rows - this.window.rows);
    this.left = within(col - this.window.cols / 2, this.cols - this.window.cols);
    this.scrollers.forEach((scroller, index) => scroller.replaceChildren(this.tabulate(this.texts[index])));
    this.scrollToTarget();
    if (this.canvas) this.paint();
  }

  // The window may be larger than the screen. It stays put while the target and its neighbours can be seen.
  scrollToTarget() {
    for (const scroller of this.scrollers) {
      const row = scroller.firstElementChild.rows[this.target.row - this.top + 1];
      const cell = row.cells[this.target.col - this.left + 1].getBoundingClientRect();
      const view = scroller.getBoundingClientRect();
      const shift = (start, size, viewStart, viewSize) => {
        const offCentre = start + size / 2 - (viewStart + viewSize / 2);
        return Math.abs(offCentre) > viewSize / 2 - 2.5 * size ? offCentre : 0;
      };
      scroller.scrollLeft += shift(cell.left, cell.width, view.left, scroller.clientWidth);
      scroller.scrollTop += shift(cell.top, cell.height, view.top, scroller.clientHeight);
    }
  }

  tabulate(texts) {
    const table = document.createElement("table");
    table.className = this.rows <= 12 && this.cols <= 12 ? "cells roomy" : "cells";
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
    return table;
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
    layer(colour("odd"), 5, (cell) => this.marks[cell] === ALTERNATIVE);
    layer(colour("accent"), 5, (cell) => this.marks[cell] === MOVE);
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

// The replay that has the focus; or else the only one, or the one that fills most of the screen.
function replayForKeys(replays, focused) {
  const shown = replays.filter(({ figure }) => figure.offsetParent);
  const owner = focused.closest(".scene, .choices");
  if (owner) return shown.find(({ figure }) => owner.contains(figure));
  if (focused.matches("input, select, textarea, pre, .scroll")) return undefined;
  if (shown.length === 1) return shown[0];
  const onScreen = ({ figure }) => {
    const { top, bottom } = figure.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  return shown.filter((replay) => onScreen(replay) > 0).sort((a, b) => onScreen(b) - onScreen(a))[0];
}

function stepByKey(replays, event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented) return;
  const replay = replayForKeys(replays, event.target);
  if (!replay) return;
  const wanted = { ArrowLeft: replay.at - 1, ArrowRight: replay.at + 1, Home: 0, End: Infinity }[event.key];
  if (wanted === undefined) return;
  event.preventDefault();
  replay.step(wanted);
}

function connectMenu(section) {
  const menu = section.querySelector("select");
  const choices = [...section.querySelectorAll(".choice")];
  const showChosen = () => choices.forEach((choice, index) => (choice.hidden = index !== menu.selectedIndex));
  menu.onchange = showChosen;
  // After Back or a reload, the browser restores the menu without a change event, in some just after pageshow.
  addEventListener("pageshow", () => {
    showChosen();
    setTimeout(showChosen);
  });
  for (const button of document.querySelectorAll("button[data-choice]")) {
    button.onclick = () => {
      menu.selectedIndex = button.dataset.choice;
      showChosen();
      menu.focus({ preventScroll: true });
      section.scrollIntoView();
    };
  }
}

document.querySelectorAll(".choices").forEach(connectMenu);
const scenes = [...document.querySelectorAll("figure.scene")].map((figure) => new Scene(figure));
const replays = scenes.filter((scene) => scene.isReplay);
document.addEventListener("keydown", (event) => stepByKey(replays, event));
// Last, since a browser that blocks storage stops here.
document.querySelectorAll("table.sortable").forEach(sortable);
