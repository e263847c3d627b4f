// Puts a streamed update in the page, and keeps what the person was doing in the part it replaces.
(() => {
  const STATEFUL = "input, textarea, select, button, a, details, summary, [tabindex]";

  /** Elements by their id or, without one, by their tag and their order among its kind. */
  function byName(root) {
    const counts = {};
    const name = ({ id, tagName }) => id || `${tagName} ${(counts[tagName] = (counts[tagName] ?? 0) + 1)}`;
    return new Map([...root.querySelectorAll(STATEFUL)].map((element) => [name(element), element]));
  }

  function carryOver(old, fresh, hasFocus) {
    if (old.matches("details")) fresh.open = old.open;
    if (hasFocus) fresh.focus({ preventScroll: true });
    if (!fresh.matches(":enabled:not([readonly], [type=hidden])")) return;
    if (old.matches("[type=checkbox], [type=radio]")) {
      if (old.checked !== old.defaultChecked) fresh.checked = old.checked;
    } else if (old.matches("select")) {
      const first = Math.max([...old.options].findIndex((option) => option.defaultSelected), 0);
      const isSame = old.options[old.selectedIndex]?.value === fresh.options[old.selectedIndex]?.value;
      if (old.selectedIndex !== first && isSame) fresh.selectedIndex = old.selectedIndex;
    } else if (old.matches("input:not([type=file]), textarea")) {
      // New text from the server wins, unless the person is in the middle of typing.
      const isEdited = old.value !== old.defaultValue;
      if (isEdited && (hasFocus || old.defaultValue === fresh.defaultValue)) fresh.value = old.value;
      if (hasFocus && old.selectionStart !== null) fresh.setSelectionRange(old.selectionStart, old.selectionEnd);
    }
  }

  /** Apply `{id, parent, html}`. A new message goes at the end of `chat`; no HTML removes. */
  fable.update = ({ id, parent, html }, chat) => {
    const template = Object.assign(document.createElement("template"), { innerHTML: html });
    const [old, fresh] = [document.getElementById(id), template.content.firstElementChild];
    if (!fresh) return old?.remove();
    if (!old) return (document.getElementById(parent) ?? chat).append(fresh);
    const [before, after, focused] = [byName(old), byName(fresh), document.activeElement];
    const scrolled = [...before].map(([name, box]) => [name, box.scrollLeft, box.scrollTop]);
    old.replaceWith(fresh);
    for (const [name, left, top] of scrolled) {
      const [was, is] = [before.get(name), after.get(name)];
      if (was.tagName !== is?.tagName || was.type !== is.type) continue;
      carryOver(was, is, was === focused);
      if (left || top) is.scrollTo(left, top);
    }
  };
})();
