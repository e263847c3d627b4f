import { offerText } from "../_shared/content/frame.js";

offerText(".code-block-card", (card) => card.querySelector("code").textContent);
