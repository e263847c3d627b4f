// Shows the browser's own checks beside each field, and reads a form's values with their types.

const FIELD = ".form-fields [data-name]";

const { validationMessage: MISSING } = Object.assign(document.createElement("input"), { required: true });

/** The checks that a browser lacks. */
function check(field) {
  const isBlank = field.required && field.matches("[type=text], textarea") && !/[^\s\p{Cf}]/u.test(field.value);
  const isRounded = field.type === "number" && Math.abs(field.valueAsNumber) > Number.MAX_SAFE_INTEGER;
  field.setCustomValidity(isBlank ? MISSING : isRounded ? "This number is too long to be sent exactly." : "");
}

function showProblem(field, message) {
  field.setAttribute("aria-invalid", Boolean(message));
  field.closest(".fable-field").querySelector(".fable-problem").textContent = message;
}

document.addEventListener(
  "invalid",
  (event) => {
    const field = event.target;
    if (!field.matches(FIELD)) return;
    event.preventDefault();
    showProblem(field, field.validationMessage);
    field.form.querySelector("[data-name]:invalid").focus();
  },
  true,
);

document.addEventListener("input", ({ target }) => {
  if (!target.matches(FIELD)) return;
  check(target);
  if (target.ariaInvalid === "true") showProblem(target, target.validationMessage);
});

// A script may have set or reset a value, which fires no `input`. Enter clicks the button too.
addEventListener("click", ({ target }) => target.closest?.("button")?.form?.querySelectorAll(FIELD).forEach(check), true);

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.value === "" ? null : field.valueAsNumber;
  return field.value;
}

export function valuesOf(form) {
  const fields = [...form.querySelectorAll(FIELD)];
  return Object.fromEntries(fields.map((field) => [field.dataset.name, valueOf(field)]));
}

/**
 * Give a submitted form's handler a payload. It is also put in the field `payload`, for a host
 * that has bound the handler to a request of its own.
 */
export function onSubmit(selector, payloadOf, afterwards) {
  addEventListener(
    "submit",
    ({ target: form }) => {
      if (!form.matches(selector)) return;
      form.dataset.fablePayload = form.elements.payload.value = JSON.stringify(payloadOf(form));
    },
    true,
  );
  addEventListener("submit", ({ target: form }) => {
    // The browser reads a form's fields only after the event.
    if (afterwards && form.matches(selector)) setTimeout(afterwards, 0, form);
  });
}
