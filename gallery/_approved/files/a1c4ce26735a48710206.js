import { onSubmit, valuesOf } from "../_shared/form/fields.js";

// A sent form is locked until the host draws the receipt.
onSubmit(".collect-input", valuesOf, (form) => {
  const status = form.querySelector("[role=status]");
  status.textContent = "Sent.";
  status.focus();
  for (const control of form.elements) control.disabled = true;
});
