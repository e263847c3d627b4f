import "../_shared/table/card.js";
