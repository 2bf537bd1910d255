// Full screen. Before iPadOS 16.4 its names begin with "webkit", and an iPhone has none.

const NAMES = [
  { enabled: "fullscreenEnabled", element: "fullscreenElement", enter: "requestFullscreen", leave: "exitFullscreen" },
  { enabled: "webkitFullscreenEnabled", element: "webkitFullscreenElement", enter: "webkitRequestFullscreen", leave: "webkitExitFullscreen" },
];

/** @param {HTMLElement} button It goes in and out of full screen, or is hidden where there is none. */
export function wireFullScreen(button) {
  const names = NAMES.find(({ enabled }) => document[enabled]);
  button.hidden = !names;
  button.addEventListener("click", () => {
    if (document[names.element]) document[names.leave]();
    else document.documentElement[names.enter]();
  });
}
