// The report's Print button and its accent. That of the present event is fetched again when its face changes.

import { byId } from "../draw/dom.js";
import { FIRST_FACE, showAccent } from "../face.js";
import { poll } from "../poll.js";

const { reloadFrom } = byId("report").dataset;

/** @param {FaceView} face It may be the next event's, so it is not shown as it is. */
function reloadIfChanged(face) {
  if (JSON.stringify(face) !== JSON.stringify(FIRST_FACE)) location.replace(reloadFrom);
}

byId("print").addEventListener("click", () => print());
showAccent(FIRST_FACE.accent);
if (reloadFrom) poll("/api/face", reloadIfChanged);
