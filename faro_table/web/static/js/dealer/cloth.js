// The map of the cloth, and the call that goes with it. The table works out both, and this file chooses which
// turn to show. That is the latest one, unless several are waiting: then the dealer steps through them in order.

import { betsOf, keyOf } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { Layout } from "../draw/layout.js";
import { stepsOf } from "../draw/marks.js";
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
  const currentStep = wireSteps(client);
  wireFlipping([plain, withBets]);

  /** @type {Step} */
  let step;
  client.watchFirst((state) => {
    step = currentStep(state);
    const seated = state.players.length > 0;
    showCall(step);
    setAttributes(plain.node, { hidden: seated });
    setAttributes(withBets.node, { hidden: !seated });
    setAttributes(byId("play"), { "data-calls": Boolean(state.last_turn?.calls.length || step.cloth?.call) });
    (seated ? withBets : plain).mark(state, step.cloth);
  });
  const hand = new Hand(client, (spot) => withBets.positionOf(spot));
  hand.watch((state) => {
    const { player, lifted } = hand.holding;
    /** @type {(bet: import("../draw/chip.js").Bet) => string} */
    const lookOf = (bet) => {
      if (keyOf(bet) === lifted) return "lifted";
      if (state.desk.on_phones.includes(bet.player)) return "phone";
      return player && bet.player !== player ? "faint" : undefined;
    };
    const bets = betsOf(state).map((bet) => ({ ...bet, look: lookOf(bet) }));
    (state.players.length ? withBets : plain).show(state, bets, step.cloth);
  });
  return hand;
}

/**
 * @param {StateView} state
 * @param {boolean} unpaid The dealer says that a correction came before the latest turn was paid.
 * @returns {Step[]} There is always at least one.
 */
function stepsToShow(state, unpaid) {
  const { cloth, last_cloth, cloth_change: change, call_lines, voided } = state;
  const changed = stepsOf({ cloth_change: change });
  const forAll = change?.words.filter((line) => !changed.some(({ words }) => words.includes(line)));
  /** @type {Step[]} */
  const steps = changed
    .filter(({ turn }) => !unpaid || turn < cloth.turn)
    .map((turn) => ({ title: change.title, cloth: turn, lines: [...turn.words, ...forAll], large: turn.words.length }));
  if (cloth?.unsure && (unpaid || !changed.length)) {
    const lines = [...cloth.words, ...(voided ? [call_lines[0]] : [])];
    steps.push({ title: _("If turn {turn} is not paid yet", cloth), cloth, lines });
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
  /**
   * How far the dealer has come with a piece of `work`. It is kept through a reload, so that no step is paid twice.
   * @type {{work: string, index: number, unpaid: boolean}}
   */
  let reached = JSON.parse(sessionStorage.getItem("step"));
  const goTo = (place) => {
    reached = { ...reached, ...place };
    sessionStorage.setItem("step", JSON.stringify(reached));
    client.redraw();
  };
  onTap(byId("step-back"), () => goTo({ index: reached.index - 1 }));
  onTap(byId("step-on"), () => goTo({ index: reached.index + 1 }));
  onTap(byId("step-unpaid"), () => goTo({ index: 0, unpaid: !reached.unpaid }));

  return (state) => {
    const { deal, corrections, cloth, cloth_change, in_doubt } = state;
    const work = `${deal} ${corrections} ${cloth?.unsure} ${stepsOf(state).map(({ words }) => words[0])}`;
    // A doubt hides the work for a while, and the dealer then goes on from the same step.
    if (reached?.work !== work && !in_doubt) {
      if (reached?.index || reached?.unpaid) sessionStorage.removeItem("step");
      reached = { work, index: 0, unpaid: false };
    }
    const { index = 0, unpaid = false } = in_doubt ? {} : reached;
    const steps = stepsToShow(state, unpaid);
    const mayBeUnpaid = Boolean(cloth?.unsure) && stepsOf({ cloth_change }).length > 0;
    setAttributes(byId("steps"), { hidden: steps.length === 1 && !mayBeUnpaid });
    setText(byId("step-number"), _("Step {step} of {steps}", { step: index + 1, steps: steps.length }));
    setAttributes(byId("step-back"), { disabled: index === 0 });
    setAttributes(byId("step-on"), { disabled: index === steps.length - 1 });
    setAttributes(byId("step-unpaid"), { hidden: !mayBeUnpaid, "aria-pressed": unpaid });
    if (mayBeUnpaid) setText(byId("step-unpaid"), _("I had not paid turn {turn}", cloth));
    return steps[index];
  };
}

/** @param {Step} step */
function showCall({ title, lines, large = 1 }) {
  setAttributes(byId("say"), { "data-titled": Boolean(title) });
  setText(byId("call-title"), title);
  setText(byId("call"), lines.slice(0, large).join(". "));
  syncList(byId("call-rest"), [...new Set(lines.slice(large))], String, (line) => el("li", {}, line));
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
