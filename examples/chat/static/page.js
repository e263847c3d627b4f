const [chat, form, input, send, stop, problem] = ["main", "footer form", "footer input", "#send", "#stop", "footer p"].map(
  (selector) => document.querySelector(selector),
);

async function act(name, { toolCallId, payload } = {}) {
  const response = await fetch("/act", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ name, toolCallId, payload }),
  });
  problem.textContent = await response.text();
  return response.ok;
}

for (const name of ["approve", "deny", "onConfirm", "onCancel", "onFormSubmit", "onQuery", "onRowAction"]) {
  chat.addEventListener(`fable:${name}`, ({ detail }) => act(name, detail));
}
chat.addEventListener("fable:onSuggestedAction", ({ detail }) => act("say", { payload: detail.payload.prompt }));
stop.addEventListener("click", () => {
  input.focus();
  act("stop");
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const payload = input.value.trim();
  if (send.hidden || !payload) return;
  form.reset();
  if (!(await act("say", { payload }).catch(() => false))) input.value ||= payload;
});

new EventSource("/updates").addEventListener("message", ({ data }) => {
  const event = JSON.parse(data);
  const page = document.documentElement;
  const isAtEnd = page.scrollHeight - page.scrollTop - page.clientHeight < 80;
  for (const update of event.updates) fable.update(update, chat);
  [send.hidden, stop.hidden] = [event.busy, !event.busy];
  if (event.problem || event.busy) problem.textContent = event.problem ?? "";
  if (isAtEnd) scrollTo(0, page.scrollHeight);
});
