"""Data that a host lets the model browse. The SQL resource is in `fable_gallery.resources.sql`."""

from fable_gallery.resources.access import Resources
from fable_gallery.resources.conditions import Condition
from fable_gallery.resources.memory import MemoryResource
from fable_gallery.resources.protocol import Page, Query, Resource, Row
from fable_gallery.resources.shapes import (
    Action,
    ActionField,
    ActionResult,
    Column,
    Filter,
    Listing,
    Option,
    Sort,
)

__all__ = [
    "Action",
    "ActionField",
    "ActionResult",
    "Column",
    "Condition",
    "Filter",
    "Listing",
    "MemoryResource",
    "Option",
    "Page",
    "Query",
    "Resource",
    "Resources",
    "Row",
    "Sort",
]
