// The map of the cloth, and the call that goes with it. The table works out both, and this file chooses which
// turn to show. That is the latest one, unless several are waiting: then the dealer steps through them in order.

import { betsOf, keyOf } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { Layout } from "../draw/layout.js";
import { _ } from "../language.js";
import { Hand } from "./hand.js";
import { onTap } from "./taps.js";

/**
 * @typedef {object} Step One thing to do on the cloth.
 * @property {string} title It is empty for an ordinary turn.
 * @property {import("../draw/marks.js").Step | null} cloth The turn to mark on the map.
 * @property {string[]} lines What to say, with the most important first.
 * @property {number} [large] How many of the lines are shown in large type.
 */

/**
 * @param {import("./client.js").TableClient} client
 * @returns {Hand} The dealer's selection, which taps on the map use.
 */
export function wireCloth(client) {
  const onSpot = (spot, { target }) => hand.tapSpot(spot, target.closest(".stake")?.dataset.key);
  const between = matchMedia("(min-width: 768px)").matches; // On a phone those places are too small for a finger.
  const plain = new Layout(byId("cloth"), { side: "dealer", fill: true });
  const withBets = new Layout(byId("cloth"), { side: "dealer", fill: true, onSpot, between });
  const hand = new Hand(client, (spot) => withBets.positionOf(spot));
  const currentStep = wireSteps(client);
  wireFlipping([plain, withBets]);

  hand.watch((state) => {
    const step = currentStep(state);
    const seated = state.players.length > 0;
    const { player, lifted } = hand.holding;
    showCall(step);
    setAttributes(plain.node, { hidden: seated });
    setAttributes(withBets.node, { hidden: !seated });
    setAttributes(byId("play"), { "data-calls": Boolean(state.last_turn?.calls.length || step.cloth?.call) });
    /** @type {(bet: import("../draw/chip.js").Bet) => string} */
    const lookOf = (bet) => {
      if (keyOf(bet) === lifted) return "lifted";
      if (state.desk.on_phones.includes(bet.player)) return "phone";
      return player && bet.player !== player ? "faint" : undefined;
    };
    const bets = betsOf(state).map((bet) => ({ ...bet, look: lookOf(bet) }));
    (seated ? withBets : plain).show(state, bets, step.cloth);
  });
  return hand;
}

/**
 * @param {StateView} state
 * @returns {Step[]} There is always at least one.
 */
function stepsOf({ cloth, last_cloth, cloth_change: change, call_lines, voided }) {
  const turns = change ? [...change.put_back.map((turn) => ({ ...turn, reversed: true })), ...change.settle] : [];
  const forAll = change?.words.filter((line) => !turns.some(({ words }) => words.includes(line)));
  /** @type {Step[]} */
  const steps = turns.map((turn) => ({ title: change.title, cloth: turn, lines: [...turn.words, ...forAll], large: turn.words.length }));
  if (cloth?.unsure && call_lines.includes(cloth.words[0])) {
    steps.push({ title: _("If turn {turn} is not paid yet", cloth), cloth, lines: [...cloth.words, ...(voided ? [call_lines[0]] : [])] });
  } else if (!steps.length && (cloth?.due || !last_cloth)) {
    steps.push({ title: "", cloth: cloth?.due ? cloth : null, lines: call_lines });
  }
  if (last_cloth) {
    steps.unshift({ title: _("First pay the last turn of deal {deal}", last_cloth), cloth: last_cloth, lines: last_cloth.words });
  }
  return steps;
}

/**
 * @param {import("./client.js").TableClient} client
 * @returns {(state: StateView) => Step} It gives the step that the dealer has reached, and shows the buttons for it.
 */
function wireSteps(client) {
  /** The place is kept through a reload, so that no step is paid twice. @type {{work?: string, index: number}} */
  let reached = JSON.parse(sessionStorage.getItem("step")) ?? { index: 0 };
  let work;
  const move = (by) => {
    reached = { work, index: (reached.work === work ? reached.index : 0) + by };
    sessionStorage.setItem("step", JSON.stringify(reached));
    client.redraw();
  };
  onTap(byId("step-back"), () => move(-1));
  onTap(byId("step-on"), () => move(1));

  return (state) => {
    const steps = stepsOf(state);
    work = `${state.deal} ${state.corrections} ${steps.map(({ lines }) => lines[0])}`;
    if (reached.work && reached.work !== work && !state.in_doubt) {
      reached = { index: 0 };
      sessionStorage.removeItem("step");
    }
    const index = reached.work === work ? reached.index : 0;
    setAttributes(byId("steps"), { hidden: steps.length === 1 });
    setText(byId("step-number"), _("Step {step} of {steps}", { step: index + 1, steps: steps.length }));
    setAttributes(byId("step-back"), { disabled: index === 0 });
    setAttributes(byId("step-on"), { disabled: index === steps.length - 1 });
    return steps[index];
  };
}

/** @param {Step} step */
function showCall({ title, lines, large = 1 }) {
  setAttributes(byId("say"), { "data-titled": Boolean(title) });
  setText(byId("call-title"), title);
  setText(byId("call"), lines.slice(0, large).join(". "));
  syncList(byId("call-rest"), lines.slice(large), String, (line) => el("li", {}, line));
}

/** @param {Layout[]} layouts Each tablet remembers which way round its real cloth lies. */
function wireFlipping(layouts) {
  const isOn = (way) => localStorage.getItem(way) === "true";
  const show = () => {
    for (const layout of layouts) layout.flip({ mirrored: isOn("mirrored"), rowsSwapped: isOn("rowsSwapped") });
  };
  for (const [id, way] of Object.entries({ flip: "mirrored", "swap-rows": "rowsSwapped" })) {
    onTap(byId(id), () => {
      localStorage.setItem(way, String(!isOn(way)));
      show();
    });
  }
  show();
}
