// What the annotator's and the inspector's forms share: digits for criteria, and no answer to a sentence unseen.

import { shortcutOf } from "./app.js";

// Nobody reads a sentence faster than this, so a key that comes sooner was meant for the one before.
const READING_MS = 200;
let readableAt = Infinity;
let showing = 0;

/** Ignore input until `markShown`. */
export function markLeaving() {
  readableAt = Infinity;
  document.getElementById("form")?.removeAttribute("data-ready");
  return ++showing;
}

/** Take input again once what is now in the page has been painted and could have been read. */
export function markShown() {
  const mine = markLeaving();
  requestAnimationFrame(() => {
    if (mine !== showing) return;
    readableAt = performance.now() + READING_MS;
    setTimeout(() => mine === showing && document.getElementById("form")?.setAttribute("data-ready", ""), READING_MS);
  });
}

// Safari ends a composition before it reports the Enter that ended it, and only the key code tells.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export const tickedCriteria = () => [...document.querySelectorAll("#form [name=criteria]:checked")].map((box) => box.value);

// The second click of a double click may come later than a fast reader's next key.
document.addEventListener("click", (event) => {
  if (event.target.closest("#form button") && (event.timeStamp < readableAt || event.detail > 1)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// Capturing, to come before the shortcuts in app.js. An event's time is when the key was pressed, not when it is handled.
document.addEventListener("keydown", (event) => {
  const form = document.getElementById("form");
  if (!form?.checkVisibility() || form.inert) return;
  if (event.key === "Escape" && event.target.matches("input[type=text], textarea") && !isComposing(event)) form.focus({ preventScroll: true });
  const key = shortcutOf(event);
  const box = /^[1-8]$/.test(key) && form.querySelector(`[name=criteria][value="${key}"]`);
  const decides = box || [...form.querySelectorAll("button[data-key]")].some((button) => button.dataset.key.split(" ").includes(key));
  if (box || (decides && event.timeStamp < readableAt)) event.preventDefault();
  if (box && !event.repeat && event.timeStamp >= readableAt) {
    box.click();
    // Otherwise Enter would press whichever button was last clicked.
    form.focus({ preventScroll: true });
  }
}, true);

/** Scroll a long review to its marked sentence. */
export function centreMark() {
  const mark = document.querySelector(".label-review mark");
  if (mark) mark.parentElement.scrollTop = mark.offsetTop - (mark.parentElement.clientHeight - mark.offsetHeight) / 2;
}
