// Gives a card back what a host's sandbox takes away: forms, links and downloads.

/** `host` has `open(url)` and `download(name, blob)`. */
globalThis.fableSandbox = (host) => {
  const SUBMITS = "button:not([type=button], [type=reset]), input[type=submit], input[type=image]";

  // A frame without `allow-forms` neither checks a form nor fires `submit`.
  HTMLFormElement.prototype.requestSubmit = function (submitter = null) {
    if (!this.noValidate && !submitter?.formNoValidate && !this.reportValidity()) return;
    const isLeft = this.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true, submitter }));
    if (isLeft && (submitter?.formMethod || this.method) === "dialog") this.closest("dialog")?.close(submitter?.value);
  };

  // Where a form has a button, Enter clicks that.
  addEventListener("keydown", (event) => {
    const { key, target, isComposing, defaultPrevented } = event;
    if (key !== "Enter" || isComposing || defaultPrevented || !target.matches("input:not([type=button], [type=reset])")) return;
    if (!target.form || [...target.form.elements].some((field) => field.matches(SUBMITS))) return;
    event.preventDefault();
    target.form.requestSubmit();
  });

  // The policy forbids fetching a `blob:` or `data:` address, so its content is found another way.
  const blobs = new Map();
  const { createObjectURL, revokeObjectURL } = URL;
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  URL.revokeObjectURL = (url) => (blobs.delete(url), revokeObjectURL(url));

  function contentOf(href) {
    const [, type, isBase64, data] = /^data:([^,]*?)(;base64)?,(.*)$/s.exec(href) ?? [];
    if (data === undefined) return blobs.get(href);
    const bytes = data.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
    return new Blob([Uint8Array.from(isBase64 ? atob(bytes) : bytes, (byte) => byte.charCodeAt(0))], { type });
  }

  function follow(link) {
    const href = link.getAttribute("href").trim();
    const content = link.hasAttribute("download") && contentOf(link.href);
    if (content) host.download(link.download || "download", content);
    else if (href.startsWith("#")) document.getElementById(href.slice(1))?.scrollIntoView();
    else host.open(href);
  }

  addEventListener("click", (event) => {
    const control = event.composedPath().find((node) => node.matches?.(`a[href], ${SUBMITS}`));
    if (event.defaultPrevented || !(control?.form || control?.matches("a"))) return;
    event.preventDefault();
    if (control.form) control.form.requestSubmit(control);
    else follow(control);
  });

  // A script's download is usually a link outside the page, whose click reaches no listener.
  HTMLAnchorElement.prototype.click = function () {
    if (!this.isConnected && this.hasAttribute("href")) follow(this);
    else HTMLElement.prototype.click.call(this);
  };
  globalThis.open = (url) => (host.open(String(url)), null);
};
