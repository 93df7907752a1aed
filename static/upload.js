// Preview the reviews whenever they, or the way to read them, change. Show how far a large upload has come.

const form = document.getElementById("upload");
const preview = document.getElementById("preview");
const sending = document.getElementById("sending");
const refresh = () => htmx.trigger(preview, "preview");
let typing;

form.addEventListener("change", ({ target }) => {
  document.getElementById("faults").replaceChildren();
  // Corrections made for one file mean nothing for the next.
  if (target.name === "file") preview.replaceChildren();
  if (target.name === "file" || preview.contains(target)) refresh();
});

for (const name of ["input", "compositionend"]) {
  form.addEventListener(name, ({ target, isComposing }) => {
    clearTimeout(typing);
    if (target.name === "pasted" && !isComposing) typing = setTimeout(refresh, 500);
  });
}

form.addEventListener("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
  sending.hidden = false;
  if (loaded < total) sending.value = loaded / total;
  else sending.removeAttribute("value");
});
form.addEventListener("htmx:xhr:loadend", () => { sending.hidden = true; });
