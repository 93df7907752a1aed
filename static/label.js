// The annotator's form. The next cards are already in the page, so one is shown the moment that a key is pressed.

import { centreMark, isComposing, markShown, tickedCriteria } from "./judging.js";
import { Outbox } from "./outbox.js";

const byId = (id) => document.getElementById(id);
const [form, stage, cards, status, unsaved] = ["form", "stage", "cards", "status", "unsaved"].map(byId);
const words = form.dataset;
const reason = form.elements.reason;
const single = "back" in words;
const IDLE_POLL_MS = 5_000;
const RECOUNT_MS = 60_000;
const UNDOABLE = 50;

const server = JSON.parse(byId("start").textContent); // hand, idle, answered, total, pace, edition
const done = []; // this visit's actions, for undo
let current = null;
let shownAt = 0;
let intended = null; // an answer that waits for its reason
let revised = null; // on the form for one item, that item once it is answered
let idlePoll;

const cardOf = (item) => cards.querySelector(`[data-card="${item}"]`);
const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString());

const outbox = new Outbox(form.getAttribute("action"), words.person, {
  extras: () => (single ? { single } : { has: server.hand.filter(cardOf).join() }),
  onReply(reply, entry) {
    const wasStopped = form.inert;
    cards.insertAdjacentHTML("beforeend", reply.cards);
    Object.assign(server, reply);
    if (single && !outbox.entries.length && (wasStopped || entry?.item === revised)) return location.assign(words.back);
    if (single) return;
    setStopped(false);
    if (reply.notice) say(reply.notice, true);
    // An undone item may have filled up meanwhile; it stays on show, and its answer is then kept as surplus.
    if (wasStopped || current === null || (reply.notice && !reply.hand.includes(current))) showNext();
    forgetOldCards();
    drawProgress();
  },
  onFailure() {
    const [first] = outbox.entries;
    if (cardOf(first.item) && !(form.inert && current === first.item)) show(first.item, first);
    unsaved.querySelector("ul").replaceChildren(...outbox.entries.map(({ summary }) => Object.assign(document.createElement("li"), { textContent: summary })));
    setStopped(true);
  },
});

function setStopped(stopped) {
  form.inert = byId("controls").disabled = byId("undo").disabled = stopped;
  unsaved.hidden = !stopped;
}

function show(item, draft) {
  const card = cardOf(item);
  const song = byId("song");
  current = item;
  stage.replaceChildren(card.content.cloneNode(true));
  stage.dataset.item = item;
  stage.classList.toggle("label-new-song", song.dataset.song !== card.dataset.song);
  if (song.dataset.song !== card.dataset.song) {
    song.dataset.song = card.dataset.song;
    song.replaceChildren(cards.querySelector(`[data-song-details="${card.dataset.song}"]`).content.cloneNode(true));
  }
  form.reset();
  if (draft) {
    reason.value = draft.reason ?? "";
    for (const box of form.elements.criteria) box.checked = Boolean(draft.criteria?.includes(box.value));
  }
  intend(draft?.action);
  setIdle(false);
  centreMark();
  form.focus({ preventScroll: true });
  if (stage.getBoundingClientRect().top < 0) form.scrollIntoView();
  shownAt = performance.now();
  markShown();
}

function showNext() {
  // The server's hand lags behind by whatever is still on its way there.
  const latest = new Map(outbox.entries.map((entry) => [entry.item, entry.action]));
  const undone = [...latest].filter(([, action]) => action === "undo").map(([item]) => item);
  const next = [...undone, ...server.hand.filter((item) => !latest.has(item))].find(cardOf);
  if (next) return show(next);
  current = null;
  delete stage.dataset.item;
  stage.replaceChildren();
  if (!outbox.entries.length) setIdle(true);
}

function setIdle(idle) {
  form.hidden = byId("song").hidden = idle;
  byId("idle").hidden = !idle;
  clearTimeout(idlePoll);
  if (!idle) return;
  byId("idle").firstElementChild.textContent = server.idle;
  server.total = server.answered;
  idlePoll = setTimeout(() => outbox.flush(true), IDLE_POLL_MS);
}

function say(text, warning = false) {
  status.textContent = text;
  status.className = warning ? "label-warning" : "muted";
}

function intend(action) {
  intended = action;
  for (const button of form.querySelectorAll("button")) button.classList.toggle("label-intended", button.value === action);
}

function act(action) {
  if (current === null) return;
  const criteria = action === "yes" ? tickedCriteria() : [];
  const aspects = new Set(criteria.map((number) => number <= 4)).size;
  if (action === "yes" && aspects < ("bothAspects" in words ? 2 : 1)) return say(words.needsCriteria, true);
  if ("wantsReason" in words && ["yes", "no"].includes(action) && !reason.value.trim()) {
    intend(action);
    reason.focus();
    return say(words.needsReason, true);
  }
  const summary = `${words[action]} ${criteria.join(", ")} · ${stage.querySelector(".hero").textContent}`;
  const milliseconds = Math.round(performance.now() - shownAt);
  const entry = { action, item: current, criteria, reason: reason.value, milliseconds, summary, ...("revise" in words && { revise: true }) };
  outbox.add(entry);
  say(summary);
  if (single) {
    revised = current;
    current = null;
    return;
  }
  done.push(entry);
  done.splice(0, done.length - UNDOABLE);
  byId("undo").hidden = false;
  showNext();
}

function undo() {
  const last = done.pop();
  const summary = `${words.undo} · ${last.summary}`;
  byId("undo").hidden = !done.length;
  outbox.add({ action: "undo", item: last.item, summary });
  say(summary);
  show(last.item, { reason: last.reason });
}

function forgetOldCards() {
  const wanted = new Set([current, ...server.hand, ...[...done, ...outbox.entries].map((entry) => entry.item)].map(String));
  for (const card of cards.querySelectorAll("[data-card]")) if (!wanted.has(card.dataset.card)) card.remove();
  const songs = new Set([...cards.querySelectorAll("[data-card]")].map((card) => card.dataset.song));
  for (const song of cards.querySelectorAll("[data-song-details]")) if (!songs.delete(song.dataset.songDetails)) song.remove();
}

function drawProgress() {
  const text = byId("progress-text");
  const { answered, pace } = server;
  const left = Math.max(server.total - answered, server.hand.length);
  const minutes = Math.ceil((left * pace) / 60);
  const time = minutes > 120 ? fill(text.dataset.hours, { hours: Math.round(minutes / 60) }) : fill(text.dataset.minutes, { minutes });
  text.textContent = fill(left ? text.dataset.counts : text.dataset.done, { answered, left }) + (minutes ? ` · ${time}` : "");
  byId("progress").value = answered / (answered + left || 1);
}

async function recount() {
  const counted = await fetch(words.progress, { headers: { "HX-Request": "true" } }).then((response) => response.json()).catch(() => ({}));
  server.total = counted.total ?? server.total;
  if (counted.edition) byId("new-guidelines").hidden = counted.edition === server.edition;
  drawProgress();
}

form.addEventListener("click", ({ target }) => target.closest("button") && act(target.closest("button").value));
form.addEventListener("change", ({ target }) => target.name === "criteria" && intend(null));
form.addEventListener("submit", (event) => event.preventDefault());
reason.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || isComposing(event) || event.repeat) return;
  event.preventDefault();
  const action = intended ?? (tickedCriteria().length ? "yes" : null);
  if (action) act(action);
  else form.focus({ preventScroll: true });
});
byId("undo").addEventListener("click", ({ detail }) => detail < 2 && undo());
byId("resend").addEventListener("click", () => outbox.flush());
byId("discard").addEventListener("click", () => outbox.discardFirst());

if (single) show(server.hand[0]);
else {
  showNext();
  drawProgress();
  setInterval(() => document.hidden || recount(), RECOUNT_MS);
}
outbox.flush();
