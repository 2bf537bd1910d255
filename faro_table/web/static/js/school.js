// The dealer's school. The server deals each drill, and gives its answers and their reasons.

import { showCard } from "./draw/card.js";
import { all, byId, el, setAttributes, setText } from "./draw/dom.js";
import { Layout } from "./draw/layout.js";
import { _ } from "./language.js";

/**
 * @typedef {object} Progress
 * @property {string} rules A pass counts only for the rules under which it was earned.
 * @property {number} passed How many drills have been done with no mistake.
 * @property {number} seed It chooses the cards of the present drill.
 * @property {number[]} answers The choices made so far in the present drill.
 * @property {number} at The question on show. One past the last shows the map.
 */

const rules = byId("course").dataset.rules;
const steps = all("#course li");
const layout = new Layout(byId("map"), { side: "dealer", fill: true });
/** @type {Progress} */
let progress = stored() ?? atDrill(0);
/** @type {DrillView} */
let drill;

/** @returns {Progress | null} */
function stored() {
  const found = JSON.parse(localStorage.getItem("school"));
  return found?.rules === rules ? found : null;
}

/**
 * @param {number} passed
 * @returns {Progress} The start of the drill after those, with fresh cards.
 */
function atDrill(passed) {
  return { rules, passed, seed: Math.floor(Math.random() * 2 ** 32), answers: [], at: 0 };
}

/** @param {Progress} next */
async function go(next) {
  const dealAgain = !drill || next.seed !== progress.seed;
  progress = next;
  localStorage.setItem("school", JSON.stringify(progress));
  const done = progress.passed >= steps.length;
  steps.forEach((step, index) => {
    setAttributes(step, { "data-passed": index < progress.passed, "aria-current": index === progress.passed && "step" });
  });
  setText(byId("passed").firstElementChild, done ? _("You can deal faro") : "");
  byId("passed").hidden = !done;
  byId("next").hidden = true;
  if (!done && dealAgain) {
    const query = `number=${progress.passed + 1}&seed=${progress.seed}&lang=${document.documentElement.lang}`;
    const answer = await fetch(`/api/school/drill?${query}`).catch(() => null);
    byId("fault").hidden = Boolean(answer?.ok);
    drill = answer?.ok ? await answer.json() : null;
  }
  byId("drill").hidden = done || !drill;
  if (!done && drill) show();
}

/** @returns {boolean} */
function hasSlipped() {
  return progress.answers.some((answer, index) => answer !== drill.questions[index].answer);
}

/** Draw the present question, or the map once every question is answered. */
function show() {
  const question = drill.questions[progress.at];
  const given = progress.answers[progress.at];
  const look = (seat) => (seat === question?.stake ? "lifted" : undefined);
  const bets = drill.stakes.map((stake, seat) => ({ ...stake, seat, player: "", barred: false, dead: false, look: look(seat) }));
  const last_turn = { calls: drill.cloth.calls, pays: drill.cloth.call_pays, ranks: [], cat_hop: false };
  layout.show({ rules: JSON.parse(rules), dead: drill.dead, last_turn }, bets, question ? null : drill.cloth);
  setText(byId("title"), drill.title);
  setText(byId("lesson"), drill.lesson);
  showCard(byId("loser"), drill.loser);
  showCard(byId("winner"), question?.held ? null : drill.winner);

  setText(byId("ask"), question?.ask ?? _("This is the map that your screen shows for that turn."));
  byId("choices").replaceChildren(
    ...(question?.choices ?? []).map((words, index) => {
      const verdict = given === undefined ? null : index === question.answer ? "right" : index === given && "wrong";
      const button = el("button", { disabled: given !== undefined, "data-verdict": verdict }, words);
      button.addEventListener("click", () => go({ ...progress, answers: [...progress.answers, index] }));
      return button;
    }),
  );
  const ending = hasSlipped() ? _("There was a mistake, so this drill comes again with other cards.") : _("No mistakes.");
  const verdict = given === question?.answer ? _("Right.") : _("Not so.");
  const why = !question ? [ending] : given === undefined ? [] : [el("b", {}, verdict), " ", question.why];
  byId("why").replaceChildren(...why);
  byId("next").hidden = !why.length;
  if (why.length) byId("next").focus({ preventScroll: true });
}

byId("next").addEventListener("click", () => {
  if (progress.at < drill.questions.length) go({ ...progress, at: progress.at + 1 });
  else go(atDrill(progress.passed + (hasSlipped() ? 0 : 1)));
});
byId("restart").addEventListener("click", () => go(atDrill(0)));
go(progress);
