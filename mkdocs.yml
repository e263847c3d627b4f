site_name: fable-gallery
site_description: A docs gallery and screenshot tests for the cards that AI tool calls are drawn as.
site_url: !ENV [SITE_URL, null]
strict: true

theme:
  name: material
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features:
    - content.code.copy
    - navigation.expand
    - navigation.sections
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: indigo
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: indigo
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

extra_css:
  - assets/theme.css

plugins:
  - search
  - fable-gallery

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

validation:
  anchors: warn
  omitted_files: warn

nav:
  - Home: index.md
  - tutorial.md
  - components/index.md
  - Starting:
      - starting.md
      - agents.md
      - catalogue.md
      - apps.md
      - flask.md
      - fastapi.md
      - django.md
      - mcp-apps.md
  - Writing cards:
      - defining.md
      - samples.md
      - editing.md
      - lifecycle.md
  - In a chat:
      - rendering.md
      - streams.md
      - react.md
      - tools.md
      - resources.md
      - mcp-server.md
      - production.md
  - Testing:
      - checking.md
      - testing.md
      - reviewing.md
      - routing.md
  - Publishing:
      - site.md
      - hosts.md
  - Reference:
      - commands.md
      - settings.md
      - python.md
      - limits.md
      - speed.md
      - upgrading.md
      - troubleshooting.md
  - The project:
      - architecture.md
      - contributing.md
