// Setting up the chip camera, step by step. The table keeps each step, so a reload goes on from the last one.

import { get } from "./api.js";
import { all, byId, el, setAttributes, setText, svg, syncList } from "./draw/dom.js";
import { Layout } from "./draw/layout.js";
import { follow } from "./live.js";
import { ask, attempt, keepShown, on, send, showLivePicture } from "./page.js";
import { RANKS } from "./vocabulary.js";
import { offerWebcams } from "./webcams.js";

const REFRESH_MS = 600;
const CORNERS = { A: "the ace", 6: "the six", 8: "the eight", K: "the king" };
const BAR_ENDS = { "high-ace": "the High Card bar’s end by the ace", "high-six": "the High Card bar’s other end" };

/** @type {ChipSetUpView} */
let status;
/** @type {string} */
let step;
/** @type {{wanted: [string, string][], touches: Record<string, number[]>} | null} While the cards are being tapped. */
let touching = null;

/** @returns {Record<string, boolean>} Whether each step can be done yet. */
function openSteps() {
  const found = Object.keys(status.empty?.outlines ?? {}).length > 0;
  return { camera: true, aim: status.live || step === "aim", cards: Boolean(status.empty), chips: found, try: status.has_sample };
}

/** @param {string} next */
function goTo(next) {
  [step, touching] = [next, null];
  setAttributes(document.body, { "data-at": step });
  for (const node of all("[data-step]")) node.hidden = !node.dataset.step.split(" ").includes(step);
  for (const button of all("#steps button")) setAttributes(button, { "aria-current": button.dataset.goesTo === step ? "step" : null });
  byId("overlay").replaceChildren();
  if (step === "camera" && byId("cameras")) attempt(byId("look-again"), lookForCameras);
  if (step === "cards") byId("empty").src = `/chip-camera/empty.jpg?${Date.now()}`;
  if (step === "chips") byId("colours").replaceChildren(...status.colours.map(drawColour));
  show();
}

/** @returns {Promise<void>} */
function lookForCameras() {
  return offerWebcams(byId("cameras"), "chip_camera", () => goTo("aim"));
}

/** Show all that the latest answer says. */
function show() {
  for (const button of all("[data-goes-to]")) button.disabled = !openSteps()[button.dataset.goesTo];
  setText(setAttributes(byId("fault"), { hidden: !status.fault }), status.fault ?? "");
  if (step === "cards") showCards();
  byId("save-colours").hidden = !status.has_sample || `${chosenColours().map(({ name }) => name)}` !== `${status.colours.map(({ name }) => name)}`;
  byId("add-colour").disabled = !unusedColour();
  byId("drop-colour").disabled = byId("colours").children.length < 2;
}

/** Show the cards that were found, or the taps so far. */
function showCards() {
  const [next] = touching?.wanted ?? [];
  const taps = Object.entries(touching?.touches ?? {}).map(([name, point]) => [name in CORNERS ? name : "high", [point]]);
  showOutlines(status.empty.size, touching ? taps : Object.entries(status.empty.outlines));
  showAdvice("cards-advice", status.empty.advice, "All 13 cards were found.");
  setText(byId("touch"), next ? `Tap the middle of ${next[1]}.` : "");
  for (const id of ["cards-advice", "cards-right", "touch-cards", "touch-bar"]) byId(id).hidden = Boolean(touching);
  byId("stop-touching").hidden = !touching;
}

/**
 * @param {number[]} size Of the camera's picture.
 * @param {any[][]} outlines Each is a spot and its corners.
 */
function showOutlines([width, height], outlines) {
  const shapes = outlines.flatMap(([spot, corners]) => {
    const [x, y] = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
    const name = spot === "high" ? "High card" : spot;
    return [svg("polygon", { points: corners.join(" ") }), svg("text", { x, y, "font-size": width / 30 }, name)];
  });
  setAttributes(byId("overlay"), { viewBox: `0 0 ${width} ${height}` }).replaceChildren(...shapes);
}

/**
 * @param {string} id
 * @param {string[]} lines
 * @param {string} praise What to say if there are none.
 */
function showAdvice(id, lines, praise) {
  syncList(byId(id), lines.length ? lines : [praise], String, (line) => el(lines.length ? "li" : "li.good", {}, line));
}

/**
 * @param {ChipColourView} colour
 * @param {number} index
 * @returns {HTMLElement}
 */
function drawColour(colour, index) {
  const row = byId("colour").content.firstElementChild.cloneNode(true);
  setText(row.firstElementChild, RANKS[index]);
  for (const field of all("[name]", row)) field.value = colour[field.name];
  return row;
}

/** @returns {ChipColourView[]} */
function chosenColours() {
  return all("#colours li").map((row) => {
    const [name, value, player] = all("[name]", row).map((field) => field.value);
    return { name, value: Number(value), player };
  });
}

/** @returns {string | undefined} */
function unusedColour() {
  const offered = all("option", byId("colour").content).map(({ value }) => value);
  return offered.find((colour) => chosenColours().every(({ name }) => name !== colour));
}

/** @param {Record<string, string>} wanted */
function beginTouching(wanted) {
  const inOrder = ["A", "6", "8", "K", ...Object.keys(BAR_ENDS)].filter((name) => name in wanted);
  touching = { wanted: inOrder.map((name) => [name, wanted[name]]), touches: {} };
  show();
}

/** @param {MouseEvent} event */
async function touch({ clientX, clientY }) {
  const [box, [width, height]] = [byId("overlay").getBoundingClientRect(), status.empty.size];
  const { wanted, touches } = touching;
  touches[wanted.shift()[0]] = [((clientX - box.left) / box.width) * width, ((clientY - box.top) / box.height) * height];
  if (!wanted.length) touching = null;
  show();
  if (!wanted.length) await send("/api/chip-camera/cards", { touches });
}

/**
 * @param {ChipSetUpView} now
 * @param {AbortSignal} signal
 */
async function take(now, signal) {
  status = now;
  if (!step) goTo(Object.keys(openSteps()).filter((name) => openSteps()[name]).pop());
  show();
  if (!status.live || step === "camera" || step === "cards") return;
  const [asked, found] = [step, step === "aim" && (await get("/api/chip-camera/aim", { signal }).catch(() => {}))];
  await showLivePicture(byId("picture"), "/chip-camera/live.jpg", signal);
  if (found && step === asked) {
    showOutlines(found.size, Object.entries(found.outlines));
    showAdvice("aim-advice", found.advice, "The aim is good. Tighten the mast.");
  }
}

for (const button of all("[data-goes-to]")) on(button, () => goTo(button.dataset.goesTo));
on("look-again", lookForCameras);
on("take-empty", async () => {
  if (status.has_sample && !(await ask("The sample of chips will have to be shown again.", "Take it again"))) return;
  await send("/api/chip-camera/empty");
  goTo("cards");
});
on("touch-cards", () => beginTouching(CORNERS));
on("touch-bar", () => beginTouching({ ...CORNERS, ...BAR_ENDS }));
on("stop-touching", () => goTo("cards"));
byId("overlay").addEventListener("click", (event) => touching && attempt(byId("overlay"), () => touch(event)));
byId("chips").addEventListener("input", show);
on("add-colour", () => {
  byId("colours").append(drawColour({ name: unusedColour(), value: 1, player: "" }, chosenColours().length));
  show();
});
on("drop-colour", () => {
  byId("colours").lastElementChild.remove();
  show();
});
for (const [control, route] of [["chips", "sample"], ["save-colours", "colours"]]) {
  on(control, async () => {
    if (!byId("chips").reportValidity()) return;
    await send(`/api/chip-camera/${route}`, { colours: chosenColours() });
    goTo("try");
  });
}

const map = new Layout(byId("map"), { side: "dealer" });
follow("/api/dealer/stream", ({ rules, chip_camera }) => map.show({ rules, chip_camera }), () => {});
keepShown("/api/chip-camera", take, () => REFRESH_MS);
