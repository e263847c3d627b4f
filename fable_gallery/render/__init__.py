"""From a tool part to a card's HTML."""
