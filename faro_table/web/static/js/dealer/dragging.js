// Sliding a stake to another spot, which moves it whoever's chips are in hand.

import { betsOf, keyOf } from "../draw/chip.js";
import { byId } from "../draw/dom.js";
import { OTHER } from "../draw/positions.js";

const SLIDE_PX = 24;

/** @param {import("./hand.js").Hand} hand */
export function wireDragging(hand) {
  let slid = false;
  // A mouse ends a slide with a click on the spot where it began.
  byId("felt").addEventListener("click", (event) => slid && event.detail && event.stopPropagation(), true);
  // Chromium would treat a quick slide as scrolling, and use the next tap to stop that scroll.
  byId("felt").addEventListener("touchmove", (event) => slid && event.preventDefault(), { passive: false });

  byId("felt").addEventListener("pointerdown", (down) => {
    slid = false;
    const stake = down.target.closest(".stake");
    const bet = betsOf(hand.client.state).find((each) => keyOf(each) === stake?.dataset.key);
    if (!bet) return;
    const slide = new AbortController();
    const follow = (type, action) =>
      document.addEventListener(type, (event) => event.pointerId === down.pointerId && action(event), slide);
    const offset = ({ clientX, clientY }) => [clientX - down.clientX, clientY - down.clientY];
    const letGo = () => {
      slide.abort();
      stake.style.removeProperty("--slid");
    };

    follow("pointermove", (event) => {
      slid ||= Math.hypot(...offset(event)) > SLIDE_PX;
      stake.style.setProperty("--slid", `${offset(event).join("px, ")}px`);
    });
    follow("pointercancel", letGo);
    follow("pointerup", (event) => {
      letGo();
      const under = document.elementsFromPoint(event.clientX, event.clientY);
      const to = under.find((node) => node.matches("button.spot"))?.getAttribute("data-spot");
      if (slid && to && to !== OTHER) hand.move(bet, to);
    });
  });
}
