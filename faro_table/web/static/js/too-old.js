// Tells a browser that is older than those in .browserslistrc. It is plain ES5 and no module, so that any browser runs it.

(function () {
  "use strict";

  /** @returns {boolean} Whether a signal removes a listener: new in Chrome 90 and Safari 15. */
  function signalsRemoveListeners() {
    var removed = true;
    var controller = new AbortController();
    var node = document.createElement("p");
    node.addEventListener("try", function () { removed = false; }, { signal: controller.signal });
    controller.abort();
    node.dispatchEvent(new Event("try"));
    return removed;
  }

  // Firefox 96 was the last to bring `color-scheme`.
  var newEnough =
    window.CSS && window.AbortController &&
    CSS.supports("aspect-ratio", "1") && CSS.supports("color-scheme", "dark") && signalsRemoveListeners();
  if (!newEnough) document.getElementById("too-old").removeAttribute("hidden");
})();
