// The dialog that shows one row, and its actions.
import { onSubmit, valuesOf } from "../form/fields.js";

const payloads = new WeakMap();

function askIfSure(form, isAsking) {
  const asks = form.querySelector("[data-asks]");
  if (!asks) return;
  asks.parentElement.hidden = isAsking;
  form.querySelector(".table-sure").hidden = !isAsking;
}

// This comes before every other listener, so nothing is sent until the person is sure.
addEventListener(
  "submit",
  (event) => {
    if (!event.submitter?.matches(".table-action [data-asks]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    askIfSure(event.target, true);
    event.target.querySelector("[data-back]").focus();
  },
  true,
);

onSubmit(
  ".table-action",
  (form) => payloads.get(form.closest("dialog"))(form),
  (form) => form.closest("dialog").close(),
);

/** `requestOf` gives the table's present request, which the host answers after the action. */
export function setUpDetail(card, rowIds, requestOf) {
  const dialog = card.querySelector("dialog");
  if (!dialog) return;

  function open(row) {
    const facts = [...card.querySelectorAll("th[data-detail]")].flatMap((heading) => {
      const [label, value] = [document.createElement("dt"), document.createElement("dd")];
      label.textContent = heading.textContent;
      value.append(...row.cells[heading.cellIndex].cloneNode(true).childNodes);
      return [label, value];
    });
    dialog.querySelector("dl").replaceChildren(...facts);
    for (const form of dialog.querySelectorAll("form")) {
      form.reset();
      askIfSure(form, false);
    }
    payloads.set(dialog, (form) => ({
      ...requestOf(),
      action: { actionId: form.dataset.action, rowId: rowIds[row.dataset.row], values: valuesOf(form) },
    }));
    dialog.showModal();
  }

  card.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.matches(".table-open button")) open(button.closest("tr"));
    if (button?.matches(".table-close")) dialog.close();
    if (button?.matches("[data-back]")) {
      askIfSure(button.form, false);
      button.form.querySelector("[data-asks]").focus();
    }
  });
}
