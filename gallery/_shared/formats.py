"""How the cards write numbers, money and dates: as a resource does when it searches them."""

from fable_gallery.resources.formats import (
    AS_TAUGHT,
    Formats,
    currency_code,
    leading_zeros,
    setting,
)

__all__ = ["AS_TAUGHT", "Formats", "currency_code", "leading_zeros", "setting"]
