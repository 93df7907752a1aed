// The curator's desk. Every tip's card is already in the page, so moving between them needs no request.
import { shortcutOf } from "./app.js";

const desk = document.getElementById("desk");
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

const card = () => desk.querySelector(".desk-tip:not([hidden])");

function announce() {
  document.getElementById("desk-said").textContent = card()?.querySelector("h2").textContent ?? "";
}

function choose(tip) {
  for (const part of desk.querySelectorAll("[data-tip]")) part.hidden = part.dataset.tip !== tip;
  for (const link of desk.querySelectorAll("[data-choose]")) link.setAttribute("aria-current", link.dataset.choose === tip);
  document.getElementById("desk-current").value = tip;
  desk.querySelector(".desk-list [aria-current=true]").scrollIntoView({ block: "nearest" });
  showSource();
  announce();
}

// A long review scrolls within its box, which keeps the buttons where they were.
function showSource() {
  const mark = card()?.querySelector("mark");
  if (mark) mark.parentElement.scrollTop = mark.offsetTop - mark.parentElement.clientHeight / 3;
}

function toggleEditing() {
  const [words, form] = card().querySelector(".desk-words").children;
  [words.hidden, form.hidden] = [form.hidden, words.hidden];
  form.reset();
  const field = form.elements.text;
  if (form.hidden) return field.blur();
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

desk.addEventListener("click", (event) => {
  const link = event.target.closest("[data-choose]");
  if (link) {
    event.preventDefault();
    choose(link.dataset.choose);
  }
  if (event.target.closest("[data-edit]")) toggleEditing();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing && event.target.closest(".desk-words")) return toggleEditing();
  const step = STEPS[shortcutOf(event)];
  if (!step || !card()) return;
  event.preventDefault();
  const tips = [...desk.querySelectorAll(".desk-tip")];
  const next = tips[tips.indexOf(card()) + step];
  if (next) choose(next.dataset.tip);
});

desk.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target !== desk) return;
  showSource();
  announce();
});
showSource();
