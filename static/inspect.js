// The inspector's bench. htmx swaps it whole; this keeps keys from landing on an item that is arriving or leaving.

import { centreMark, isComposing, markLeaving, markShown, tickedCriteria } from "./judging.js";

const form = () => document.getElementById("form");

function arrived() {
  centreMark();
  form()?.focus({ preventScroll: true });
  if (form()?.getBoundingClientRect().top < 0) form().scrollIntoView();
  markShown();
}

document.addEventListener("htmx:beforeRequest", markLeaving);
document.addEventListener("htmx:afterSettle", arrived);
for (const failure of ["htmx:responseError", "htmx:sendError"]) document.addEventListener(failure, markShown);

// A conflict comes back as the bench with the other inspector's change in it.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status === 409) Object.assign(detail, { shouldSwap: true, isError: false });
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !form()?.contains(event.target) || isComposing(event)) return;
  if (event.target.name === "pieces" && (event.ctrlKey || event.metaKey)) form().querySelector("[value=recut]").click();
  if (event.target.name !== "reason") return;
  // Left alone, Enter in the note would press the form's first button, which is "Not a tip".
  event.preventDefault();
  if (tickedCriteria().length && !event.repeat) form().querySelector("[value=yes]").click();
  else form().focus({ preventScroll: true });
});

document.addEventListener("click", (event) => {
  if (!event.target.closest("#recut summary") || event.detail) return;
  event.preventDefault();
  document.getElementById("recut").open = true;
  document.getElementById("pieces").focus();
});

arrived();
