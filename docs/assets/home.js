// Steps the home page's card through its states. A state lasts as long as its label's animation.
(() => {
  const OUTCOMES = { "fable:approve": "ready", "fable:deny": "denied" };
  const tour = document.querySelector(".home-tour");
  const button = tour.querySelector(".home-play");
  const states = [...tour.querySelectorAll("[name=state]")];
  const calm = matchMedia("(prefers-reduced-motion: reduce)");

  function setPlaying(isOn) {
    tour.toggleAttribute("data-playing", isOn);
    button.title = button.ariaLabel = isOn ? "Pause" : "Play";
  }

  // A card must not go away under someone who is using it.
  const isInUse = () => document.activeElement !== button && tour.contains(document.activeElement);

  tour.addEventListener("animationend", ({ animationName }) => {
    if (animationName !== "home-step") return;
    if (isInUse()) return setPlaying(false);
    states[(states.findIndex((state) => state.checked) + 1) % states.length].checked = true;
  });
  // The page stands in for the host, and answers the card's buttons with the state that follows.
  addEventListener("message", ({ source, data }) => {
    const frame = tour.querySelector("[data-state=approval] iframe");
    const next = states.find(({ value }) => value === OUTCOMES[data?.fablePreview?.fired]);
    if (source !== frame.contentWindow || !next) return;
    next.checked = true;
    next.focus({ preventScroll: true });
    frame.replaceWith(frame.cloneNode());
  });
  for (const state of states) state.onfocus = state.onclick = () => setPlaying(false);
  button.onclick = () => {
    button.focus(); // Safari would leave the focus on a state.
    setPlaying(!tour.hasAttribute("data-playing"));
  };
  calm.onchange = () => calm.matches && setPlaying(false);
  new IntersectionObserver((changes) => tour.toggleAttribute("data-away", !changes.at(-1).isIntersecting)).observe(tour);

  button.hidden = false;
  setPlaying(!calm.matches);
})();
