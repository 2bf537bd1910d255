// A held table: the dealer must name a card or dismiss it. The server says what to ask.

import { drawCard } from "../draw/card.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { showPicture } from "./pictures.js";
import { onTap } from "./taps.js";

/** @param {import("./client.js").TableClient} client */
export function wireHold(client) {
  const guess = (card) =>
    onTap(el("button", {}, drawCard(card, { jumbo: true })), () => client.send({ type: "deal", card }));
  onTap(byId("dismiss"), () => client.send({ type: "dismiss" }));

  client.watch(({ desk: { hold } }) => {
    byId("hold").hidden = !hold;
    setAttributes(document.body, { "data-held": Boolean(hold) });
    for (const key of byId("keys").querySelectorAll("button")) key.disabled = hold?.keys === false;
    if (!hold) return;
    const { title, reason, ask, guesses, picture, dismiss, accounts } = hold;
    setText(byId("hold-title"), title);
    setText(byId("hold-reason"), reason);
    setText(byId("hold-ask"), ask);
    setText(setAttributes(byId("dismiss"), { hidden: !dismiss }), dismiss ?? "");
    syncList(byId("guesses"), guesses, String, guess);
    showPicture(byId("hold-picture"), picture);
    byId("accounts").hidden = !accounts;
    setAttributes(byId("hold"), { "data-accounts": Boolean(accounts) });
    for (const row of accounts ? byId("accounts").querySelectorAll("dd") : []) {
      row.replaceChildren(...accounts[row.dataset.account].map((card) => drawCard(card, { jumbo: true })));
    }
  });
}
