// The search page. The form holds the whole search, unsaved marks included, and the address mirrors the form.

import { send, shortcutOf } from "./app.js";

const TYPING_PAUSE = 150;
const ACTION_KEYS = { y: "fit", n: "unfit", m: "like", t: "propose", c: "send" };
const MOVE_KEYS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

const form = document.getElementById("search");
const results = document.getElementById("results");
const fields = form?.elements;
let timer;
let place = null; // of the result that the keys act on, while they are in use
let undoable = [];

const rows = () => [...results.querySelectorAll("[data-sentence]")].filter((row) => row.checkVisibility());
const filled = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
const announce = (text) => (document.getElementById("announcement").textContent = text);

function ask() {
  clearTimeout(timer);
  history.replaceState(null, "", `${location.pathname}?${filled()}`);
  htmx.trigger(form, "ask");
}

/** Leave behind what the search started from. Back returns to it, so marks are not lost to a stray key. */
function startAfresh() {
  const left = ["like", "impression", "fit", "unfit"].map((name) => fields[name]);
  if (left.some((field) => field.value)) history.pushState(null, "", location.href);
  for (const field of left) field.value = "";
  if (fields.tab.value === "marked") fields.tab.value = "";
  undoable = [];
}

function changed({ target, isComposing }) {
  clearTimeout(timer);
  // Half-typed pinyin is no query. The input method reports again when it has finished.
  if (isComposing) return;
  if (target === fields.q) startAfresh();
  fields.top.value = "";
  timer = setTimeout(ask, TYPING_PAUSE);
}

function goTo(wanted) {
  const all = rows();
  if (!all.length) return;
  place = Math.min(Math.max(wanted, 0), all.length - 1);
  all[place].focus();
}

/** `mark` is "fit", "unfit" or "none". Resolves to whether it was kept. */
async function setMark(sentence, mark) {
  if (fields.impression.value) {
    const url = `${location.pathname}impressions/${fields.impression.value}/marks/${sentence}/`;
    if (!(await send(url, new URLSearchParams({ mark })))) return false;
  } else {
    for (const name of ["fit", "unfit"]) {
      const others = fields[name].value.split(/[ ,]+/).filter((id) => id && id !== sentence);
      fields[name].value = [...others, ...(name === mark ? [sentence] : [])].join(" ");
    }
  }
  ask();
  return true;
}

async function act(row, action) {
  const { sentence } = row.dataset;
  if (action === "fit" || action === "unfit") {
    // Until the list is ranked again, a second key would be meant for the next sentence.
    if (row.ariaBusy) return;
    row.ariaBusy = "true";
    const before = row.querySelector("[aria-pressed=true]")?.dataset.action ?? "none";
    if (await setMark(sentence, before === action ? "none" : action)) undoable.push([sentence, before]);
    else row.ariaBusy = null;
  } else if (action === "like") {
    history.pushState(null, "", location.href);
    for (const name of ["q", "impression", "fit", "unfit", "tab", "top"]) fields[name].value = "";
    if (fields.method.value === "exact") fields.method.value = "";
    fields.like.value = sentence;
    [place, undoable] = [0, []];
    ask();
  } else {
    const campaign = document.getElementById("campaign")?.value ?? "";
    const response = await send(`${location.pathname}sentences/${sentence}/${action}/`, new URLSearchParams({ campaign }));
    if (!response) return;
    const outcome = row.querySelector(`[data-outcome=${action}]`);
    outcome.innerHTML = (await response.text()).trim();
    announce(outcome.textContent);
  }
}

async function clicked({ target }) {
  const { action, top, words, undo } = target.dataset;
  if (action) {
    act(target.closest("[data-sentence]"), action);
  } else if (top) {
    place = rows().length;
    fields.top.value = top;
    ask();
  } else if (words !== undefined) {
    fields.q.value = target.textContent;
    place = 0;
    ask();
  } else if (undo !== undefined && undoable.length) {
    const last = undoable.pop();
    if (!(await setMark(...last))) undoable.push(last);
  }
}

function pressed(event) {
  // Safari ends a composition before it reports the key that ended it, but gives that key this code.
  if (event.isComposing || (event.keyCode === 229 && event.target.matches("input"))) return;
  if (event.target === fields.q && event.key === "ArrowDown") {
    event.preventDefault();
    goTo(0);
    return;
  }
  const key = shortcutOf(event);
  const row = event.target.closest("[data-sentence]");
  if (key in MOVE_KEYS && (row || key.length === 1)) {
    event.preventDefault();
    goTo(row ? rows().indexOf(row) + MOVE_KEYS[key] : 0);
  } else if (key in ACTION_KEYS && row && !event.repeat) {
    event.preventDefault();
    act(row, ACTION_KEYS[key]);
  }
}

function shown() {
  announce(results.querySelector("[data-announce]")?.textContent ?? "");
  results.querySelector("[data-undo]")?.toggleAttribute("hidden", !undoable.length);
  if (place !== null) goTo(place);
}

if (form) {
  form.addEventListener("input", changed);
  form.addEventListener("compositionend", changed);
  form.addEventListener("focusin", () => (place = null));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask();
  });
  form.addEventListener("htmx:configRequest", ({ detail }) => {
    for (const [name, value] of [...detail.formData]) if (!value) detail.formData.delete(name);
  });
  results.addEventListener("click", clicked);
  results.addEventListener("focusin", ({ target }) => {
    const row = target.closest("[data-sentence]");
    place = row && rows().indexOf(row);
  });
  results.addEventListener("htmx:afterSwap", ({ target }) => target === results && shown());
  results.addEventListener("job-done", ask);
  document.addEventListener("keydown", pressed);
  addEventListener("popstate", () => location.reload());
}
