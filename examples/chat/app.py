"""The routes. A page sends what the person did, and follows one stream of updates."""

import json
import secrets
from collections.abc import AsyncIterator
from html import escape
from pathlib import Path
from typing import Any

from pydantic_ai import Agent
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from examples.chat.conversation import Conversation
from examples.chat.scripted import scripted_model
from examples.chat.shop import Shop
from fable_gallery import Registry
from fable_gallery.adapters.pydantic_ai import toolset

HERE = Path(__file__).parent
POLICY = {"Content-Security-Policy": "default-src 'self'"}


def create_app(model: str | None, scratch: Path) -> Starlette:
    shop = Shop(scratch / "shop.db")
    registry = Registry(map(shop.connect, Registry.from_folder(HERE.parent.parent / "gallery")))
    assets = registry.assets()
    assets.copy_to(scratch / "cards")
    resources = shop.resources
    about = f"You help a tea shop's owner. You can browse: {json.dumps(resources.describe())}"
    agent: Agent[Any, str] = Agent(
        model or scripted_model, instructions=about, toolsets=[toolset(registry)]
    )
    page = (HERE / "page.html").read_text(encoding="utf-8")
    page = page.format(
        tags=assets.tags("/static/cards"), model=escape(model or "Scripted: no model")
    )
    chats: dict[str, Conversation] = {}

    async def home(request: Request) -> Response:
        response = HTMLResponse(page, headers=POLICY)
        if request.cookies.get("chat") not in chats:
            key = secrets.token_urlsafe()
            # A real app would take the shop from the person who is signed in.
            chats[key] = Conversation(registry, agent, {"resources": resources, "shop": "utrecht"})
            response.set_cookie("chat", key, httponly=True, samesite="strict")
        return response

    async def updates(request: Request) -> Response:
        if (chat := chats.get(request.cookies.get("chat", ""))) is None:
            return Response('data: {"gone": true}\n\n', media_type="text/event-stream")

        async def events() -> AsyncIterator[str]:
            async for event in chat.follow():
                yield f"data: {json.dumps(event)}\n\n"

        return StreamingResponse(events(), media_type="text/event-stream")

    async def act(request: Request) -> Response:
        chat = chats.get(request.cookies.get("chat", ""))
        # Another site cannot send JSON here without the browser asking first.
        if chat is None or request.headers.get("content-type") != "application/json":
            return PlainTextResponse("Reload the page.", 403)
        try:
            body = await request.json()
            await chat.act(body["name"], body.get("toolCallId"), body.get("payload"))
        except ValueError, LookupError, TypeError:
            return PlainTextResponse("That cannot be done now.", 409)
        return Response(status_code=204)

    return Starlette(
        routes=[
            Route("/", home),
            Route("/updates", updates),
            Route("/act", act, methods=["POST"]),
            Mount("/static/cards", StaticFiles(directory=scratch / "cards")),
            Mount("/static", StaticFiles(directory=HERE / "static")),
        ]
    )
