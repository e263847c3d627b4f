// The first press locks both buttons, until the host draws the receipt. The library's listener is
// on the window too, and came first, so the handler has fired by now.
addEventListener("click", ({ target }) => {
  const pressed = target.closest?.(".confirmation-card button");
  if (!pressed) return;
  const actions = pressed.parentElement;
  const status = actions.querySelector("[role=status]");
  status.textContent = `You chose “${pressed.textContent}”.`;
  status.focus();
  for (const button of actions.querySelectorAll("button")) button.disabled = true;
});
