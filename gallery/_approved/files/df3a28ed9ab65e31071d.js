import { offerText } from "../_shared/content/frame.js";

const textOf = (card) => card.querySelector("textarea").value;
offerText(".text-editor-card", textOf);

fable.wake(".text-editor-count", (counter) => {
  const card = counter.closest(".text-editor-card");
  const most = Number(counter.dataset.most);
  function count() {
    // What a reader would call a character: an emoji is one, however it is encoded.
    let length = 0;
    for (const _ of new Intl.Segmenter().segment(textOf(card))) length++;
    const over = length > most ? `, ${(length - most).toLocaleString()} too many` : "";
    counter.textContent = `${length.toLocaleString()} of ${most.toLocaleString()} characters${over}`;
    counter.toggleAttribute("data-over", length > most);
  }
  card.addEventListener("input", count);
  count();
});
