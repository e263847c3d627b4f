const [chat, form, input, send, stop, problem, again] = [
  ...["main", "footer form", "footer input"],
  ...["#send", "#stop", "#problem", "#again"],
].map((selector) => document.querySelector(selector));
const page = document.documentElement;
const [SILENCE_MS, RETRY_MS] = [15_000, 1000];
const state = { busy: false, problem: "", unsent: "", lost: "" };

function show(changes) {
  const { busy, lost, unsent, problem: fromServer } = Object.assign(state, changes);
  [send.hidden, stop.hidden] = [busy, !busy];
  const text = lost || unsent || fromServer;
  if (problem.textContent !== text) problem.textContent = text;
}

/** Tell the server what the person did. The result is "", or why it was not done. */
async function act(name, { toolCallId, payload } = {}) {
  const [headers, body] = [{ "Content-Type": "application/json" }, JSON.stringify({ name, toolCallId, payload })];
  const response = await fetch("/act", { method: "POST", headers, body }).catch(() => null);
  if (response?.ok) return "";
  return response?.status === 409 ? response.text() : "The server could not be reached. Try again.";
}

function say(payload) {
  scrollTo(0, page.scrollHeight); // From the end, the page follows the reply.
  return act("say", { payload });
}

const ANSWERS = ["approve", "deny", "onConfirm", "onCancel", "onFormSubmit", "onQuery", "onRowAction"];
for (const name of [...ANSWERS, "onSuggestedAction"]) {
  chat.addEventListener(`fable:${name}`, async ({ target, detail }) => {
    const failure = await (ANSWERS.includes(name) ? act(name, detail) : say(detail.payload.prompt));
    if (failure) fable.fail(target, failure);
    else fable.succeed(target);
  });
}

// A double click's second half would land on what has taken the button's place, such as Stop.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not(.table-card *)")) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", ignoreSecondClick, true);

stop.addEventListener("click", async () => {
  input.focus();
  show({ unsent: await act("stop") });
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = input.value.trim();
  if (state.busy || !text) return;
  form.reset();
  input.focus();
  show({ unsent: await say(text) });
  if (state.unsent) input.value = `${text} ${input.value}`.trim();
});
send.disabled = false; // Until now, sending would have reloaded the page and lost the text.

let updates, timer;

function follow() {
  updates = new EventSource("/updates");
  updates.onerror = reconnect;
  updates.onmessage = ({ data }) => {
    const { updates: changes, gone, ...news } = JSON.parse(data);
    if (gone) {
      again.hidden = false;
      return disconnect("The server no longer has this chat.");
    }
    const height = page.scrollHeight;
    const isAtEnd = height - page.scrollTop - page.clientHeight < 80;
    for (const update of changes) fable.update(update, chat);
    show({ ...news, lost: "" });
    if (isAtEnd && page.scrollHeight !== height) scrollTo(0, page.scrollHeight);
    wait(reconnect, SILENCE_MS);
  };
  wait(reconnect, SILENCE_MS); // A connection can die with no error, so the server is never silent.
}

function wait(next, delay) {
  clearTimeout(timer);
  timer = setTimeout(next, delay);
}

/** Nothing may seem to be at work while the page cannot know. A new connection draws it all again. */
function disconnect(lost) {
  updates.close();
  clearTimeout(timer);
  for (const { id } of chat.querySelectorAll("[data-fable-view=loading]")) {
    fable.update({ id, html: `<p id="${id}" class="fable-description">The connection was lost before this arrived.</p>` });
  }
  show({ busy: false, lost });
}

function reconnect() {
  disconnect("The connection was lost. Trying again…");
  wait(follow, RETRY_MS);
}

addEventListener("offline", reconnect);
follow();
