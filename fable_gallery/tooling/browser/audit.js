// This script gives [rule, element, help, is certain] for each finding. axe has been loaded just before.
(async () => {
  // A card is not a page, so rules about a whole page do not apply to it.
  const isApp = self !== top;
  const scope = isApp ? document.body : (document.querySelector(".fable-preview > *") ?? document);
  // axe takes what is behind an app's transparent page for white, in either theme.
  if (isApp) fableStill.addStyle("@layer { :where(html) { background-color: Canvas } }");
  const { violations, incomplete } = await axe.run(scope, {
    iframes: false,
    preload: false,
    rules: isApp ? { region: { enabled: false } } : {},
    resultTypes: ["violations", "incomplete"],
  });
  const describe = ({ html }) => /^<[^>]{0,160}>?/.exec(html)?.[0] ?? html.slice(0, 160);
  const list = (rules, isCertain) =>
    rules.flatMap(({ id, help, nodes }) => nodes.map((node) => [id, describe(node), help, isCertain]));
  const findings = [...list(violations, true), ...list(incomplete, false)];

  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) {
    const clips = (box) => getComputedStyle(box).overflowX !== "visible";
    const isClipped = (box) => box !== document.body && (clips(box) || isClipped(box.parentElement));
    const reach = (box) =>
      Math.max(box.getBoundingClientRect().right, clips(box) ? 0 : box.getBoundingClientRect().left + box.scrollWidth);
    const culprit = [...document.body.querySelectorAll("*")].findLast(
      (box) => reach(box) > clientWidth && !isClipped(box.parentElement),
    );
    const html = (culprit ?? document.body).outerHTML;
    findings.push(["sideways-overflow", describe({ html }), "It is wider than the window", true]);
  }
  return findings;
})();
