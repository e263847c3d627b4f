"""Compares screenshots exactly, and makes the pictures that people look at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from io import BytesIO
from typing import Literal

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

_HIGHLIGHT = (236, 0, 140)
# A shifted background would drown what moved on it, if both were one colour.
_FAINT_HIGHLIGHT, _FAINT = (255, 160, 210), 24
_COLUMNS = 5
_CAPTION = 28
_MARGIN = 16
_ANY_EDGE, _FAINT_EDGE, _SHARP_EDGE = 8, 64, 160
_LETTER = 20
"""About how many pixels the outline of one letter has."""

Loss = Literal["moved", "gone"] | None


def are_alike(first: bytes, second: bytes) -> bool:
    if first == second:
        return True
    a, b = _decode(first), _decode(second)
    return a.size == b.size and ImageChops.difference(a, b).getbbox() is None


def is_blank(png: bytes) -> bool:
    return _decode(png).getcolors(1) is not None


@dataclass(frozen=True)
class Measures:
    """What a report needs to know to show a cell's images."""

    sizes: list[tuple[int, int]]
    """The size of the image from before, if there is one, and of the image from after."""
    content_height: int
    region: tuple[int, int, int, int] | None = None
    """The left, top, right and bottom of the pixels that changed."""
    pixels: int = 0
    growth: int = 0
    """How much further down the content now ends."""
    strength: tuple[object, ...] = ()
    """The greatest change in each channel, which is the same wherever one colour was changed."""
    loss: Loss = None
    """What became of marks, such as text, that are no longer where they were."""


def measure(png: bytes) -> Measures:
    image = _decode(png)
    return Measures([image.size], _trimmed(image).height)


def difference(before: bytes, after: bytes) -> tuple[bytes, Measures]:
    """The new image, faded, with every pixel that differs or is on one side only in pink."""
    old, new = _decode(before), _decode(after)
    shared = (0, 0, min(old.width, new.width), min(old.height, new.height))
    # Converting to grey would round a small change in blue down to none.
    channels = ImageChops.difference(old.crop(shared), new.crop(shared)).split()
    distance = reduce(ImageChops.lighter, channels)
    changed = distance.point([0] + [255] * 255)
    faded = new.crop(shared).convert("L").point([191 + level // 4 for level in range(256)])
    size = (max(old.width, new.width), max(old.height, new.height))
    mask = Image.new("L", size, 255)
    mask.paste(changed)
    image = Image.new("RGB", size, _HIGHLIGHT)
    image.paste(_FAINT_HIGHLIGHT, shared, distance.point([255] * _FAINT + [0] * (256 - _FAINT)))
    image.paste(faded, mask=ImageChops.invert(changed))
    region, strength = mask.getbbox(), tuple(channel.getextrema()[1] for channel in channels)
    was, now = _trimmed(old).height, _trimmed(new).height
    content = max(was, now, region[3] if region else 0)
    measures = Measures(
        [old.size, new.size],
        content,
        region,
        mask.histogram()[255],
        now - was,
        strength,
        _loss(old, new),
    )
    return _encode(image, compress_level=1), measures


def _loss(old: Image.Image, new: Image.Image) -> Loss:
    was, now = (image.convert("L").filter(ImageFilter.FIND_EDGES) for image in (old, new))

    def marks(edges: Image.Image, least: int) -> Image.Image:
        return edges.point([0] * least + [255] * (256 - least))

    near_marks = marks(marks(now, _FAINT_EDGE).filter(ImageFilter.BoxBlur(1)), 1)
    if ImageChops.subtract(marks(was, _SHARP_EDGE), near_marks).histogram()[255] < _LETTER:
        return None
    before, after = (sum(edges.histogram()[_ANY_EDGE:]) for edges in (was, now))
    # A new colour also takes a few pixels from each outline.
    return "gone" if before - after > max(3 * _LETTER, before // 50) else "moved"


def side_by_side(shots: Sequence[tuple[str, bytes]]) -> bytes:
    """One picture of captioned screenshots in rows, each cut off below its content."""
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
