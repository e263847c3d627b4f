from fable_gallery import Component, Renderer, Tool

greeting = Component(
    name="greet",
    schema=str,
    tool=Tool(description="Greet the person."),
    renderer=Renderer("view.html.jinja"),
)
