// The layout: thirteen spades on the baize, the chip positions among them, and the bets that lie there.

import { _ } from "../language.js";
import { drawCard } from "./card.js";
import { betsOf, drawStake, keyOf, largest, showStake } from "./chip.js";
import { el, setAttributes, setText, syncList, withSpoken } from "./dom.js";
import { measured } from "./measure.js";
import { CLOSE, OTHER, ROOMY, SIMPLE_SPOTS, WIDTH, positions } from "./positions.js";
import { factsOf, FATE_NAMES, rankOf } from "./words.js";

/** @typedef {import("./chip.js").Bet & {look?: string}} DrawnBet A `look` is "faint" or "lifted". */

const BOXES = { high: _("High card"), [OTHER]: _("Other bets") };
const ROOM_ON_A_CARD = 4;
const ROOM_ELSEWHERE = 2;

export class Layout {
  /**
   * @param {Element} parent
   * @param {object} [options]
   * @param {(spot: string, event: MouseEvent) => void} [options.onSpot] Makes the cards and boxes buttons.
   * @param {boolean} [options.everyPosition] Makes the positions between the cards buttons too.
   * @param {boolean} [options.largestOnly] A crowded spot shows its largest stakes, and counts the rest.
   */
  constructor(parent, { onSpot, everyPosition = false, largestOnly = false } = {}) {
    this.largestOnly = largestOnly;
    const plan = everyPosition ? ROOMY : CLOSE;
    this.spots = new Map();
    for (const position of positions(plan)) {
      const touched = onSpot && (everyPosition || ["card", "box"].includes(position.kind));
      const node = drawSpot(position, plan.height, touched);
      if (touched) node.addEventListener("click", (event) => onSpot(position.spot, event));
      this.spots.set(position.spot, node);
    }
    this.node = el("div.layout", { role: "group", "aria-label": _("The layout") }, ...this.spots.values());
    this.node.style.aspectRatio = `${WIDTH} / ${plan.height}`;
    parent.append(measured(this.node));
  }

  /** @param {{mirrored?: boolean, rowsSwapped?: boolean}} way */
  flip({ mirrored, rowsSwapped }) {
    setAttributes(this.node, { "data-mirrored": mirrored, "data-rows-swapped": rowsSwapped });
  }

  /**
   * @param {string} spot
   * @returns {string} The position at which a bet on this spot is drawn.
   */
  positionOf(spot) {
    return this.spots.has(spot) || spot.includes(">") ? spot : OTHER;
  }

  /**
   * @param {StateView} state
   * @param {DrawnBet[]} [bets]
   */
  show(state, bets = betsOf(state)) {
    const fates = fatesOfTurn(state);
    for (const [spot, node] of this.spots) {
      node.hidden = state.rules.bets === "simple" && !SIMPLE_SPOTS.includes(spot);
      const here = bets.filter((bet) => this.positionOf(bet.spot) === spot);
      const stock = state.dead.includes(spot) ? "dead" : state.cases.includes(spot) && "case";
      const told = here.map((bet) => _("{name} {chips} on {place}", factsOf(bet)));
      const label = [BOXES[spot] ?? spot, FATE_NAMES[fates[spot]], FATE_NAMES[stock], ...told].filter(Boolean).join(", ");
      setAttributes(node, { "data-fate": fates[spot], "data-stock": stock });
      setText(node.lastChild, here.length || node.matches("button, .on-card") ? label : "");
      setText(node.querySelector(".tag"), FATE_NAMES[fates[spot] || stock] ?? "");
      const room = node.matches(".on-card") ? ROOM_ON_A_CARD : ROOM_ELSEWHERE;
      const drawn = this.largestOnly ? largest(here, room) : here;
      showStakes(setAttributes(node.querySelector(".stakes"), { "data-more": here.length - drawn.length || null }), drawn, spot === OTHER);
    }
  }
}

/**
 * Spread stakes over a spot, in a grid that closes up as it fills.
 * @param {HTMLElement} holder
 * @param {DrawnBet[]} bets
 * @param {boolean} [captioned] Whether each says what it is on.
 */
export function showStakes(holder, bets, captioned = false) {
  const columns = Math.ceil(Math.sqrt(bets.length - (captioned || holder.closest(".on-card") ? 1 : 0)) || 1);
  const rows = Math.ceil(bets.length / columns);
  const crowded = bets.length > 4;
  const spread = (index, count) => (count > 1 ? (index / (count - 1) - 0.5) * (crowded ? 1.5 : 1) : 0);
  setAttributes(holder.closest("[data-spot]"), { "data-staked": bets.length > 0 });
  syncList(holder, bets, keyOf, drawStake, (stake, bet, index) => {
    showStake(stake, bet);
    setAttributes(stake, { "data-look": bet.look });
    setAttributes(stake.lastChild, { "data-caption": captioned && bets.length < 3 && _("on {place}", { place: bet.spot }) });
    stake.style.setProperty("--across", spread(index % columns, columns));
    stake.style.setProperty("--down", spread(Math.floor(index / columns), rows));
    stake.style.setProperty("--size", crowded ? 0.74 : captioned && rows > 1 ? 0.8 : 1);
  });
}

/**
 * @param {import("./positions.js").Position} position
 * @param {number} layoutHeight
 * @param {boolean} touched
 * @returns {HTMLElement}
 */
function drawSpot({ spot, kind, x, y, width, height }, layoutHeight, touched) {
  const face =
    kind === "card"
      ? drawCard(`${spot}S`, { jumbo: true })
      : el("span.name", {}, BOXES[spot] ?? spot.replaceAll("-", " "));
  const node = el(
    `${touched ? "button" : "div"}.spot.${{ card: "on-card", box: "box" }[kind] ?? "between"}`,
    { "data-spot": spot, "data-kind": kind },
    ...withSpoken(face, el("span.tag"), el("span.stakes")),
  );
  const shares = { x: x / WIDTH, y: y / layoutHeight, width: width / WIDTH, height: height / layoutHeight };
  for (const [name, share] of Object.entries(shares)) node.style.setProperty(`--${name}`, `${share * 100}%`);
  return node;
}

/**
 * @param {StateView} state
 * @returns {Record<string, string>} What the latest turn did to its ranks.
 */
function fatesOfTurn({ cards, turn, phase, voided }) {
  if (phase === "winner") return { [rankOf(cards[cards.length - 1])]: "loses" };
  if (!turn || voided) return {};
  const [loser, winner] = cards.slice(2 * turn - 1).map(rankOf);
  return loser === winner ? { [loser]: "split" } : { [loser]: "loses", [winner]: "wins" };
}
