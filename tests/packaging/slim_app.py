"""What an app does in production, as a script for an environment that has only the slim install.

It needs no test tool, since none is there. Its argument is the catalogue's folder.
"""

import asyncio
import json
import sys
from importlib.util import find_spec
from pathlib import Path

from fable_gallery import Registry
from fable_gallery.adapters import routing_prompt, run_call, tool_definitions
from fable_gallery.chat import LiveMessage
from fable_gallery.errors import Problems
from fable_gallery.folder.documents import read_document
from fable_gallery.stream import read_sse

assert find_spec("fable_gallery.tooling") is None
gallery = Path(sys.argv[1])
registry = Registry.from_folder(gallery)
assert len(registry) == len(list(gallery.glob("*/component.py"))) > 0

for component in registry:
    views = set()
    for sample in read_document(component.folder / "samples.yaml", Problems()).value.values():
        card = registry.draw(
            {"type": f"tool-{component.name}", "state": "output-available"} | sample
        )
        assert card.failure is None, (component.name, card.failure)
        views.add(card.view)
    assert "ready" in views, (component.name, views)

files = registry.assets().files.values()
assert files and all(file.is_file() for file in files)
assert len(tool_definitions(registry, "anthropic")) == len(registry)
assert '<tool name="show_chart">' in routing_prompt(registry)

metric = {"label": "Revenue", "value": "41 orders"}
chunks = [
    {"type": "start", "messageId": "m"},
    {"type": "text-start", "id": "t"},
    {"type": "text-delta", "id": "t", "delta": "A **good** day."},
    {"type": "tool-input-available", "toolCallId": "c", "toolName": "show_metric", "input": metric},
]
live = LiveMessage(registry)
for chunk in read_sse(f"data: {json.dumps(chunk)}\n\n".encode() for chunk in chunks):
    live.apply(chunk)
done = asyncio.run(run_call(registry, live.message["parts"][-1]))
assert done["output"] == metric
live.changed(done)
html = registry.render_message(live.message, finished=True)
assert "<strong>good</strong>" in html and "41 orders" in html
print(f"The slim install drew {len(registry)} components, followed a stream and ran a tool.")
