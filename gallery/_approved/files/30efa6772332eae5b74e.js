// The dialog that shows one row, and its actions.
import { onSubmit, valuesOf } from "../form/fields.js";

const FAILED = "[data-fable-action=failed], [data-fable-action=unanswered]";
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

// The dialog stays open until the host answers, so that a failure loses nothing that was typed.
onSubmit(".table-action", (form) => payloads.get(form.closest("dialog"))(form));

/** `requestOf` gives the table's present request, which the host answers after the action. */
export function setUpDetail(card, rowIds, requestOf) {
  const dialog = card.querySelector("dialog");
  if (!dialog) return;

  const blankForms = [...dialog.querySelectorAll("form")].map((form) => form.cloneNode(true));

  // A person who closed the dialog while it waited must still learn that the action failed.
  const failures = new MutationObserver(() => {
    if (!dialog.open && dialog.querySelector(FAILED)) dialog.showModal();
  });
  failures.observe(dialog, { subtree: true, attributeFilter: ["data-fable-action"] });

  function open(row) {
    // One dialog serves every row, so it stays with the row whose action is under way.
    if (dialog.querySelector("[data-fable-action=pending]")) return dialog.showModal();
    const facts = [...card.querySelectorAll("th[data-detail]")].flatMap((heading) => {
      const [label, value] = [document.createElement("dt"), document.createElement("dd")];
      label.textContent = heading.textContent;
      value.append(...row.cells[heading.cellIndex].cloneNode(true).childNodes);
      return [label, value];
    });
    dialog.querySelector("dl").replaceChildren(...facts);
    for (const [at, form] of dialog.querySelectorAll("form").entries()) {
      if (form.dataset.fableAction === "succeeded") form.replaceWith(blankForms[at].cloneNode(true));
      delete form.dataset.fableAction;
      form.querySelector("[data-fable-status]").replaceChildren();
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
