// One setting's control. It shows the table's value until someone changes it here.

import { all, el, setAttributes, setText, syncList } from "../draw/dom.js";

const TYPED = "typed";
const SOURCES = { file: "config file", tablet: "set here" };
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
// Text that is not a number is sent as it is, and the table says what is wrong with it.
const asNumber = (text) => (/^-?\d+([.,]\d{1,2})?$/.test(text) ? Number(text.replace(",", ".")) : text);

/** For each kind that is typed and is not plain text: its value as text, and back. */
const TEXTS = {
  number: [String, asNumber],
  numbers: [(sizes) => sizes.join(" "), (text) => text.split(/[\s,;]+/).filter(Boolean).map(asNumber)],
  rows: [(rows) => rows.join(" / "), (text) => text.split("/").map((row) => row.trim())],
};

export class Field {
  /** @type {{value: unknown} | undefined} What has been chosen here, and not yet saved. */
  #edit;
  #saved;
  #select;
  #input;
  #tiles;
  #texts;
  #typing = false;

  /** @param {HTMLElement} node */
  constructor(node) {
    this.node = node;
    this.key = node.dataset.setting;
    this.resetBy = node.dataset.resetBy;
    /** @type {[string, unknown[]][]} */
    this.when = Object.entries(JSON.parse(node.dataset.when));
    this.#select = node.querySelector("select");
    this.#input = all("input:not([type=radio])", node)[0];
    this.#tiles = all("[type=radio]", node);
    this.#texts = TEXTS[node.dataset.kind] ?? [String, String];
    this.label = node.querySelector("label").textContent;
    node.addEventListener("input", () => (this.#edit = { value: this.#read() }));
  }

  /** @returns {unknown} */
  get value() {
    return this.#edit ? this.#edit.value : this.#saved;
  }

  /** @returns {boolean} */
  get changed() {
    return !same(this.value, this.#saved);
  }

  /** Choose the default. */
  clear() {
    const [first] = JSON.parse(this.node.dataset.choices);
    this.revert();
    this.#edit = { value: first ? first[0] : null };
    if (this.#input) this.#input.value = "";
  }

  /** Show the table's value again. */
  revert() {
    this.#edit = undefined;
    this.#typing = false;
    this.complain("");
  }

  /** @param {string} words */
  complain(words) {
    setText(this.node.querySelector(".problem"), words);
    const control = this.#input?.hidden === false ? this.#input : this.#select;
    for (const box of [this.#input, this.#select].filter(Boolean)) {
      setAttributes(box, { "aria-invalid": Boolean(words) && box === control });
    }
    if (!words) return;
    this.node.closest("details")?.setAttribute("open", "");
    this.node.scrollIntoView({ block: "center" });
  }

  /**
   * @param {SettingsPageView} page
   * @param {PortView[]} found The devices to offer.
   */
  show(page, found) {
    this.#saved = page.values[this.key] ?? null;
    const waits = page.waiting.includes(this.key);
    const source = waits ? "after this deal" : SOURCES[page.sources[this.key]];
    setText(setAttributes(this.node.querySelector(".source"), { "data-waits": waits }), source ?? "");
    setAttributes(this.node, { "data-changed": this.changed });
    for (const tile of this.#tiles) {
      tile.checked = same(JSON.parse(tile.value), this.value);
      setAttributes(tile.parentElement, { "data-chosen": tile.checked });
    }
    if (this.#select) this.#offer(found);
    else if (this.#input && !this.#edit) {
      const text = this.#saved === null ? "" : this.#texts[0](this.#saved);
      if (this.#input.value !== text) this.#input.value = text;
    }
  }

  /** @param {PortView[]} found */
  #offer(found) {
    const choices = [...JSON.parse(this.node.dataset.choices), ...found.map(({ path, words }) => [path, words])];
    if (!this.#typing && !choices.some(([value]) => same(value, this.value))) {
      choices.push([this.value, String(this.value)]);
    }
    const options = choices.map(([value, words]) => [JSON.stringify(value), words]);
    if (this.#input) options.push([TYPED, "Somewhere else…"]);
    const draw = ([value, words]) => el("option", { value }, words);
    syncList(this.#select, options, (option) => option.join(" "), draw);
    const chosen = this.#typing ? TYPED : JSON.stringify(this.value);
    if (this.#select.value !== chosen) this.#select.value = chosen;
    if (this.#input) this.#input.hidden = !this.#typing;
  }

  /** @returns {unknown} */
  #read() {
    if (this.#tiles.length) return JSON.parse(this.#tiles.find((tile) => tile.checked).value);
    this.#typing = this.#select?.value === TYPED;
    if (this.#select && !this.#typing) return JSON.parse(this.#select.value);
    const text = this.#input.value.trim();
    return text ? this.#texts[1](text) : null;
  }
}
