// An annotator's actions on their way to the server: sent one at a time, in order, and kept until acknowledged.

import { clearTrouble, send, showTrouble } from "./app.js";

const PATIENCE_MS = 10_000;
const RETRY_MS = 5_000;

export class Outbox {
  entries = [];
  failed = false;
  #sending = false;
  #retry;

  /** `extras()` gives fields to add at the moment of sending; `onReply` and `onFailure` hear the outcome. */
  constructor(url, person, { extras, onReply, onFailure }) {
    Object.assign(this, { url, person, extras, onReply, onFailure, prefix: `unsaved ${url} ${person} ` });
    // What an earlier visit could not send. The server knows a replay by its token.
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix)).sort();
    this.entries = keys.map((key) => JSON.parse(localStorage.getItem(key)));
    addEventListener("online", () => this.flush());
  }

  add(entry) {
    entry.token = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
    localStorage.setItem(this.prefix + entry.token, JSON.stringify(entry));
    this.entries.push(entry);
    this.flush();
  }

  discardFirst() {
    if (this.#sending) return;
    this.#forgetFirst();
    this.failed = false;
    clearTrouble();
    this.flush(true);
  }

  /** Send everything. With `ask`, an empty outbox asks for work instead. */
  async flush(ask = false) {
    if (this.#sending || (!this.entries.length && !ask)) return;
    clearTimeout(this.#retry);
    const entry = this.entries[0];
    // Another tab may have sent it since.
    const stillOurs = entry && localStorage.getItem(this.prefix + entry.token);
    this.#sending = true;
    const reply = await this.#post(stillOurs ? entry : { action: "take" });
    this.#sending = false;
    this.failed = !reply && this.entries.length > 0;
    if (!reply) {
      this.#retry = setTimeout(() => this.flush(ask), RETRY_MS);
      if (this.failed) this.onFailure();
      else clearTrouble(); // it was only asking for work, and nothing is unsaved
      return;
    }
    if (entry) this.#forgetFirst();
    this.onReply(reply, entry);
    this.flush();
  }

  #forgetFirst() {
    localStorage.removeItem(this.prefix + this.entries.shift().token);
  }

  async #post({ criteria = [], summary, ...fields }) {
    const body = new URLSearchParams({ ...fields, ...this.extras(), person: this.person });
    for (const number of criteria) body.append("criteria", number);
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    const response = await Promise.race([send(this.url, body), late]);
    // A proxy's or a hotspot's own page is a success to fetch, but it saved nothing.
    const reply = await response?.json().catch(() => undefined);
    if (!reply && response !== null) showTrouble({});
    return reply;
  }
}
