// The API key. It is kept for this tab only, and travels in a header, never in an address.

import { h } from "./dom.js";

const NAME = "venuerec-key";
let asking = null;

export function storedKey() {
  return sessionStorage.getItem(NAME);
}

/** Requests that need a key at the same time share one question. */
export function askForKey(complaint) {
  sessionStorage.removeItem(NAME);
  return (asking ??= new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, autocomplete: "off" });
    const submit = (event) => {
      event.preventDefault();
      // A header holds bytes, and the service compares those of the key's UTF-8.
      sessionStorage.setItem(NAME, String.fromCharCode(...new TextEncoder().encode(input.value.trim())));
      dialog.remove();
      asking = null;
      resolve(storedKey());
    };
    const dialog = h(
      "dialog",
      { "aria-label": "API key needed", onclose: () => dialog.showModal() },
      h(
        "form",
        { onsubmit: submit },
        h("h2", "This service needs a key"),
        h("p.note", "A read-only key is enough to look. It is forgotten when this tab closes."),
        h("label.field", h("span", "Key"), input),
        complaint ? h("p.complaint", { role: "alert" }, complaint) : null,
        h("button.primary", "Continue"),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  }));
}
