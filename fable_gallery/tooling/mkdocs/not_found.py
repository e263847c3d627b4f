"""Makes `404.html` find the site's root. With no `site_url`, MkDocs takes it to be the host's."""

from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps

from fable_gallery.tooling.site.publisher import LISTING

ROOT_SLOT = "/fable-gallery-root/"


def finding_its_root(html: str) -> str:
    """A page that shows `html` once it knows what to put in place of each `ROOT_SLOT`."""
    source = (Path(__file__).parent / "templates/not-found.html").read_text(encoding="utf-8")
    return source.replace("GIVEN", htmlsafe_json_dumps([html, ROOT_SLOT, LISTING]))
