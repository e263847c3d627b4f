"""An assistant's Markdown, drawn at once and as it streams."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments.lexers.python import PythonLexer

from fable_gallery import Registry
from fable_gallery.chat import LiveMessage
from fable_gallery.render.markdown_rules import Parser
from fable_gallery.render.patches import patch

REGISTRY = Registry([])
CODE = "```py\n" + "".join(f'total_{n} = price("item", {n}) * 2 < limit\n' for n in range(450))
LONG = {
    "code": f"{CODE}```",
    "one line of code": "```\n" + 'x="1";' * 3000,
    "sections": "## Part\n\nSome **bold** words, and https://a.example/b.\n\n- a\n- b\n\n" * 280,
    "list": "".join(f"{n}. An **item** of a long list\n" for n in range(1, 600)),
    "table": "|a|b|\n|-|-:|\n" + "| Some more words | 1,234.50 |\n" * 600,
}


def drawn(text):
    message = {"role": "assistant", "parts": [{"type": "text", "text": text}]}
    html = str(REGISTRY.render_message(message)).partition('dir="auto">')[2]
    return re.sub(r' target=".*?" rel=".*?"|\n|</div>', "", html)


def chunks_of(text, size=5, kind="text"):
    yield {"type": f"{kind}-start", "id": "t"}
    for at in range(0, len(text), size):
        yield {"type": f"{kind}-delta", "id": "t", "delta": text[at : at + size]}
    yield {"type": f"{kind}-end", "id": "t"}


@pytest.mark.parametrize("depth", [10, 16, 17, 200])
@pytest.mark.parametrize("step", ["list", "quotation", "both"])
def test_no_depth_loses_text(depth, step):
    starts = {"list": "  ", "quotation": "> ", "both": "> - "}[step]
    lines = "".join(f"{starts * n}- w{n}\n" for n in range(depth))
    html = drawn(f"{lines}\nThe **end**")
    assert re.findall(r"w\d+", html) == [f"w{n}" for n in range(depth)]
    assert html.endswith("<p>The <strong>end</strong></p>")


def test_a_ragged_table_is_as_large_as_its_text_and_keeps_every_cell():
    text = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "x\n" * 250
    html = drawn(text)
    assert html.count('<tr><td>x</td><td colspan="249"></td></tr>') == 250
    assert len(html) < 10 * len(text)
    assert "<td>1</td><td>2|3</td><td>4</td>" in drawn("a|b\n-|-\n1|2\\|3|4")


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See https://a.example/b?c=1&d=2.", ["https://a.example/b?c=1&amp;d=2"]),
        ("(http://a.example/Tea_(drink)), then", ["http://a.example/Tea_(drink)"]),
        ("https://a.example/__init__.py", ["https://a.example/__init__.py"]),
        ("https://a.example/a\\_b", ["https://a.example/a_b"]),
        ("**https://a.example**and _www.b.example_", ["https://a.example", "https://www.b.example"]),
        ("Ask first_last+tea@a.example!", ["mailto:first_last+tea@a.example"]),
        ("请看https://a.example/b。或https://c.example了解", ["https://a.example/b", "https://c.example"]),
        ("https://a.example/wiki/茶，好", ["https://a.example/wiki/%E8%8C%B6"]),
        ('"http://localhost:8000/a"', ["http://localhost:8000/a"]),
        ("[https://a.example](https://b.example) <https://c.example>", ["https://b.example", "https://c.example"]),
        ('https://a.example/"onclick="x', ["https://a.example/"]),
        ("`https://a.example` main.py vue@3.5 icon@2x.png git@a.example:b https:// ftp://a.example", []),
    ],
)  # fmt: skip
def test_a_bare_address_is_a_link_without_what_is_around_it(text, links):
    assert re.findall(r'<a href="(.*?)">', drawn(text)) == links


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**注意：**这是", "<strong>注意：</strong>这是"),
        ("これは**「重要」**です", "これは<strong>「重要」</strong>です"),
        ("是**“甲”**和*（乙）*的", "是<strong>“甲”</strong>和<em>（乙）</em>的"),
        ("**50%**의 ~~旧。~~新", "<strong>50%</strong>의 <s>旧。</s>新"),
        ("**提示：**Python", "<strong>提示：</strong>Python"),
        ("甲 * 乙 * 丙 变量_名_字 a**(b)**c", "甲 * 乙 * 丙 变量_名_字 a**(b)**c"),
    ],
)
def test_emphasis_works_beside_east_asian_punctuation(text, html):
    assert drawn(text) == f"<p>{html}</p>"


def test_a_break_in_a_cell_is_the_only_html():
    html = drawn("|a<BR/>b|\n|-|\n|c<br />d `<br>` \\<br> <br x> <b>|\n\ne<br>f")
    assert "<th>a<br>b</th>" in html
    assert "<td>c<br>d <code>&lt;br&gt;</code> &lt;br&gt; &lt;br x&gt; &lt;b&gt;</td>" in html
    assert "<p>e&lt;br&gt;f</p>" in html


@pytest.mark.parametrize("name", LONG)
def test_a_long_text_is_sent_and_parsed_only_a_few_times_over(name, monkeypatch):
    tokens, parse = [], Parser.parse
    monkeypatch.setattr(Parser, "parse", lambda *given: tokens.append(parse(*given)) or tokens[-1])
    live = LiveMessage(REGISTRY)
    updates = [update for chunk in chunks_of(LONG[name]) for update in live.apply(chunk)]
    assert len(json.dumps(updates)) < 7 * len(live.whole()["html"])
    assert sum(map(len, tokens)) < 8 * len(tokens[-1]) + 3 * len(updates)
    assert len(updates) > 200


@given(
    st.lists(st.tuples(st.text("ab<😀", max_size=4), st.integers(0, 60), st.text("ab", max_size=3)))
)
def test_a_patch_makes_the_new_html_from_the_old(runs):
    old = "".join(run * times for run, times, _ in runs)
    new = "".join(run * times + extra for run, times, extra in runs)
    for before, after in ((old, new), (new, old)):
        added, keep = patch(before, after)
        for at, start, end in reversed(keep):
            added = added[:at] + before[start:end] + added[at:]
        assert added == after


def test_streaming_code_is_cheap_and_a_page_that_missed_a_patch_is_mended(
    catalogue, show, monkeypatch
):
    lexed, lex = [], PythonLexer.get_tokens_unprocessed
    monkeypatch.setattr(
        PythonLexer,
        "get_tokens_unprocessed",
        lambda own, code: lexed.append(code) or lex(own, code),
    )
    block, call = (
        {"language": "py", "code": CODE},
        {"toolCallId": "c", "toolName": "show_code_block"},
    )
    live, text = LiveMessage(catalogue), json.dumps(block)
    updates = live.apply({"type": "tool-input-start", **call})
    for at in range(0, len(text), 5):
        updates += live.apply(
            {"type": "tool-input-delta", "inputTextDelta": text[at : at + 5], **call}
        )
    ending = live.apply({"type": "tool-input-available", "input": block, **call})
    assert len(json.dumps(updates)) < 4 * len(CODE)
    assert 0 < len("".join(lexed)) < 2 * len(CODE)
    page = show(catalogue)
    apply = """all => {
        all.forEach(one => fable.update(one, document.body));
        return document.querySelector("code").textContent;
    }"""
    shown = page.evaluate(apply, updates[:-9])
    assert CODE.startswith(shown)
    assert len(shown) > len(CODE) * 0.75
    assert page.evaluate(apply, updates[-8:]) == shown
    assert page.evaluate(apply, ending) == CODE


BLOCKS = [
    "Words & <tags>, \"quotes\",\u00a0😀 and [a link](https://a.example/?a&b 'x > y').\n\n",
    "A title\r\n===\r\n",
    "- one\n- **two**\n  - three\n- four\n- five\n\n***\n",
    "9. nine\n10. ten\n11. eleven\n12. twelve\n\n# Then\n",
    "Before\n|a|b|\n|-|-:|\n|1|2<br>3|\n|4|\n|5|6|7|\n|8|9|\n\n",
    '```js\nif (a < b && c) say("&amp;");\n\n- not a list\n```\n',
    "> said\nlazily\n\n",
    "    indented\n\n",
]


@pytest.mark.parametrize("kind", ["text", "reasoning"])
def test_the_page_is_what_a_reload_would_draw_at_every_step(show, kind):
    text = "".join(random.Random(kind).sample(BLOCKS * 5, 5 * len(BLOCKS)))
    live, steps = LiveMessage(REGISTRY), []
    for at, chunk in enumerate(chunks_of(text, 7, kind)):
        updates = live.apply(chunk)
        if at == 150:  # The person reloads.
            updates.append(live.whole())
        if updates:
            steps.append([updates, REGISTRY.render_message(live.message)])
    assert sum("keep" in update for updates, _ in steps for update in updates) > 40
    different = show(REGISTRY).evaluate(
        """steps => steps.flatMap(([updates, innerHTML]) => {
            updates.forEach(update => fable.update(update, document.body));
            const whole = Object.assign(document.createElement("div"), { innerHTML }).innerHTML;
            return whole === document.body.innerHTML ? [] : [[document.body.innerHTML, whole]];
        })""",
        steps,
    )
    for streamed, whole in different:
        assert streamed == whole
