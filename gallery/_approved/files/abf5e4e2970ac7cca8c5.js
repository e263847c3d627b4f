import { offerText } from "../_shared/content/frame.js";

const ADDRESS = /^[^\s@<>,;:"()[\]]+@[^\s@<>,;:"()[\].]+(\.[^\s@<>,;:"()[\].]+)+$/;
const RECIPIENT = /(?:"[^"]*"|\([^()]*\)|[^,;，；、\n])+/g;
const NAMED = /^(?:"[^"]*"|[^<>@"])*<([^<>]*)>$/;
const LONGEST_MAILTO = 1800; // Some mail apps cut off a longer link without a word.

function read(card) {
  const value = (name) => card.querySelector(`[data-email=${name}]`).value;
  const to = (value("to").match(RECIPIENT) ?? []).map((recipient) => recipient.trim());
  return { to: to.filter(Boolean), subject: value("subject").replaceAll("\n", " "), body: value("body") };
}

/** The bare addresses of `Name <a>`, `a (Name)`, `mailto:a` or `a b`. Null if any is not an address. */
function addressesOf(recipient) {
  const bare = NAMED.exec(recipient)?.[1] ?? recipient.replace(/\s\([^()@]*\)$/, "");
  const addresses = bare.trim().split(/\s+/).map((address) => address.replace(/^mailto:/i, ""));
  return addresses.every((address) => ADDRESS.test(address)) ? addresses : null;
}

offerText(".email-card", (card) => {
  const { to, subject, body } = read(card);
  return `${to.length ? `To: ${to.join(", ")}\n` : ""}Subject: ${subject}\n\n${body}`;
});

function links({ to, subject, body }) {
  const encode = (text) => encodeURIComponent(text.toWellFormed());
  const people = to.flatMap(addressesOf).map((address) => encode(address).replace("%40", "@")).join(",");
  const [title, text] = [encode(subject), encode(body.replaceAll("\n", "\r\n"))];
  return {
    gmail: `https://mail.google.com/mail/?view=cm&fs=1&to=${people}&su=${title}&body=${text}`,
    outlook: `https://outlook.office.com/mail/deeplink/compose?to=${people}&subject=${title}&body=${text}`,
    mailto: `mailto:${people}?subject=${title}&body=${text}`,
  };
}

fable.wake(".email-open", (openers) => {
  const card = openers.closest(".email-card");

  function update() {
    const draft = read(card);
    const bad = draft.to.filter((recipient) => !addressesOf(recipient));
    const hrefs = bad.length ? {} : links(draft);
    let why = bad.length ? `Not an email address: ${bad.join(", ")}` : "";
    if (hrefs.mailto?.length > LONGEST_MAILTO) {
      delete hrefs.mailto;
      why = "This is too long to open in a mail app. Use Gmail or Outlook, or copy it.";
    }
    card.querySelector("[data-email=to]").setAttribute("aria-invalid", bad.length > 0);
    card.querySelector(".fable-problem[id]").textContent = why;
    for (const link of openers.querySelectorAll("a")) {
      const href = hrefs[link.dataset.service];
      if (href) link.href = href;
      else link.removeAttribute("href");
      link.role = href ? null : "link";
      link.ariaDisabled = href ? null : "true";
    }
  }

  card.addEventListener("input", update);
  card.addEventListener("keydown", (event) => {
    const next = { to: "subject", subject: "body" }[event.target.dataset.email];
    if (!next || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    card.querySelector(`[data-email=${next}]`).focus();
  });
  update();
});
