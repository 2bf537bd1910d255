// The dealer's calls, spoken by the browser.

import { setAttributes } from "../draw/dom.js";
import { _, LANGUAGE } from "../language.js";

export class Voice {
  #on = false;
  #lastSpoken = "";
  #call = "";

  /**
   * @param {HTMLElement} button
   * @param {(message: string) => void} onProblem
   * @param {boolean} on
   */
  constructor(button, onProblem, on) {
    this.button = button;
    this.onProblem = onProblem;
    this.#turn(on);
    button.hidden = !("speechSynthesis" in window);
    button.addEventListener("click", () => {
      this.#turn(!this.#on);
      this.#say();
    });
  }

  /** @param {StateView} state Spoken if a card has shown, even when the call is the same as the last. */
  follow(state) {
    const calling = state.open && !state.in_doubt && state.last_turn?.pays;
    this.#call = calling ? `${state.call}. ${_("Last turn. Call the turn")}` : state.call;
    const moment = `${state.deal} ${state.cards.length} ${this.#call}`;
    if (this.#on && moment !== this.#lastSpoken) this.#say();
    this.#lastSpoken = moment;
  }

  /** @param {boolean} on */
  #turn(on) {
    this.#on = on && "speechSynthesis" in window;
    setAttributes(this.button, { "aria-pressed": this.#on });
  }

  /** Stops any speech in progress first, because that call is now out of date. */
  #say() {
    speechSynthesis.cancel();
    if (!this.#on || !this.#call) return;
    const utterance = new SpeechSynthesisUtterance(this.#call);
    utterance.lang = LANGUAGE;
    // A voice that is not local needs the internet.
    utterance.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith(LANGUAGE)) ?? null;
    utterance.addEventListener("error", ({ error }) => {
      if (error === "canceled" || error === "interrupted") return;
      this.#turn(false);
      this.onProblem(error === "not-allowed" ? _("Tap Speak to let this browser talk.") : _("This browser has no voice."));
    });
    speechSynthesis.speak(utterance);
  }
}
