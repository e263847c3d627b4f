"""Which lines of the gallery's templates no preview draws, and samples that would draw them."""
