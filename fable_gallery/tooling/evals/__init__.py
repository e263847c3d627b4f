"""Does a model choose the right tool? Only `routing.model` needs the `ai` extra."""
