"""Compares screenshots exactly, and makes the pictures that people look at."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from io import BytesIO

from PIL import Image, ImageChops, ImageDraw, ImageFont

_HIGHLIGHT = (236, 0, 140)
_COLUMNS = 5
_CAPTION = 28
_MARGIN = 16


def are_alike(first: bytes, second: bytes) -> bool:
    if first == second:
        return True
    a, b = _decode(first), _decode(second)
    return a.size == b.size and ImageChops.difference(a, b).getbbox() is None


def difference(before: bytes, after: bytes) -> bytes:
    """The new image, faded, with every pixel that differs or is on one side only in pink."""
    old, new = _decode(before), _decode(after)
    shared = (0, 0, min(old.width, new.width), min(old.height, new.height))
    # Converting to grey would round a small change in blue down to none.
    channels = ImageChops.difference(old.crop(shared), new.crop(shared)).split()
    changed = reduce(ImageChops.lighter, channels).point([0] + [255] * 255)
    faded = new.crop(shared).convert("L").point([191 + level // 4 for level in range(256)])
    size = (max(old.width, new.width), max(old.height, new.height))
    image = Image.new("RGB", size, _HIGHLIGHT)
    image.paste(faded, mask=ImageChops.invert(changed))
    return _encode(image, compress_level=1)


def side_by_side(shots: Sequence[tuple[str, bytes]]) -> bytes:
    """Captioned screenshots in rows, each cut off below its content."""
    images = [_trimmed(_decode(png)) for _, png in shots]
    width = max(image.width for image in images)
    rows = [images[start : start + _COLUMNS] for start in range(0, len(images), _COLUMNS)]
    heights = [_CAPTION + max(image.height for image in row) for row in rows]
    backdrop = images[0].getpixel((0, 0))
    sheet = Image.new("RGB", (width * len(rows[0]), sum(heights)), backdrop)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for index, ((caption, _), image) in enumerate(zip(shots, images, strict=True)):
        row, column = divmod(index, _COLUMNS)
        x, y = column * width, sum(heights[:row])
        sheet.paste(image, (x, y + _CAPTION))
        pen.text((x + _MARGIN, y + 12), caption, fill=(120, 120, 130), font=font)
    return _encode(sheet, compress_level=6)


def _trimmed(image: Image.Image) -> Image.Image:
    blank = Image.new("RGB", image.size, image.getpixel((0, image.height - 1)))
    content = ImageChops.difference(image, blank).getbbox()
    return image.crop(
        (0, 0, image.width, min((content[3] if content else 0) + _MARGIN, image.height))
    )


def _decode(png: bytes) -> Image.Image:
    return Image.open(BytesIO(png)).convert("RGB")


def _encode(image: Image.Image, compress_level: int) -> bytes:
    buffer = BytesIO()
    image.save(buffer, "PNG", compress_level=compress_level)
    return buffer.getvalue()
