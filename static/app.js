// What every page shares: shortcuts, sending with the CSRF token, and saying when something was not saved.

const trouble = document.getElementById("trouble");

// Read at each request, because signing in again in another tab changes it.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

export function showTrouble({ status = 0, text = "", saving = true }) {
  trouble.querySelector("[data-unsaved]").hidden = !saving;
  trouble.querySelector("[data-reason]").textContent = text || trouble.dataset.offline;
  trouble.querySelector("[data-sign-in]").hidden = status !== 401;
  trouble.dataset.saving = saving;
  trouble.hidden = false;
}

export function clearTrouble() {
  trouble.hidden = true;
}

// Our own failures are one plain sentence. Anything else is a proxy's page, which is not for showing.
const reason = (type, body) => (type?.startsWith("text/plain") ? body : "");

/** POST form data. Resolves to the response, or to null after showing why it was not saved. */
export async function send(url, body) {
  const headers = { "X-CSRFToken": csrfToken(), "HX-Request": "true" };
  const response = await fetch(url, { method: "POST", body, headers }).catch(() => null);
  if (response?.ok) {
    clearTrouble();
    return response;
  }
  showTrouble(response ? { status: response.status, text: reason(response.headers.get("Content-Type"), await response.text()) } : {});
  return null;
}

/**
 * The shortcut that a key press stands for, such as "a", "1", "Enter" or "ArrowUp"; null while typing.
 * An input method reports its keys as "Process", so letters and digits then come from the physical key.
 */
export function shortcutOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return null;
  if (event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) return null;
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return null;
  const physical = event.code.match(/^(?:Key|Digit|Numpad)(\w)$/)?.[1];
  const key = physical && !/^[a-z0-9]$/i.test(event.key) ? physical : event.key;
  return key.length === 1 ? key.toLowerCase() : key;
}

// An element with data-key="a Enter" is clicked by those keys. A held key acts once.
document.addEventListener("keydown", (event) => {
  const key = event.defaultPrevented ? null : shortcutOf(event);
  const target = key && [...document.querySelectorAll("[data-key]:not(:disabled)")]
    .find((element) => element.dataset.key.split(" ").includes(key) && element.checkVisibility());
  if (!target) return;
  event.preventDefault();
  if (event.repeat) return;
  if (target.matches("textarea, input[type=text], input[type=search]")) target.focus();
  else target.click();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "get") return;
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.formData.delete("csrfmiddlewaretoken");
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const saving = detail.requestConfig?.verb !== "get";
  // A poll that succeeds must not hide the news that a save failed.
  if (detail.successful && (saving || trouble.dataset.saving === "false")) clearTrouble();
});

for (const name of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(name, ({ detail: { xhr, requestConfig } }) => {
    const saving = requestConfig.verb !== "get";
    if (saving || trouble.hidden) {
      showTrouble({ status: xhr.status, text: reason(xhr.getResponseHeader("Content-Type"), xhr.responseText), saving });
    }
  });
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("#trouble button")) clearTrouble();
  if (target.dataset.copy) {
    document.getElementById(target.dataset.copy).select();
    // navigator.clipboard does not exist over plain HTTP, which is how a team on one network reaches the server.
    if (document.execCommand("copy")) target.textContent = target.dataset.copied;
  }
});

function showLocalTimes(root) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time[datetime]")) time.textContent = format.format(new Date(time.dateTime));
}
showLocalTimes(document);
document.addEventListener("htmx:load", ({ target }) => showLocalTimes(target));
