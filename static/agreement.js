// New figures replace the old every few seconds. Keep open the table that the reader has opened.

let wasOpen = false;
document.addEventListener("htmx:beforeSwap", () => (wasOpen = Boolean(document.querySelector("#periods[open]"))));
document.addEventListener("htmx:afterSwap", () => document.getElementById("periods")?.toggleAttribute("open", wasOpen));
