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
    - navigation.footer
    - navigation.tabs
    - navigation.tabs.sticky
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
  - md_in_html
  - pymdownx.highlight
  - pymdownx.snippets: {base_path: !relative $config_dir, check_paths: true}
  - pymdownx.superfences
  - toc: {permalink: true}

validation:
  anchors: warn
  omitted_files: warn

nav:
- Home: index.md
- Gallery: components/index.md
- Manual:
  - tutorial.md
  - Starting:
      - starting.md
      - agents.md
      - catalogue.md
  - In your app:
      - apps.md
      - flask.md
      - fastapi.md
      - django.md
      - react.md
  - Writing cards:
      - defining.md
      - samples.md
      - editing.md
      - lifecycle.md
  - In a chat:
      - rendering.md
      - streams.md
      - tools.md
      - resources.md
      - production.md
  - MCP:
      - mcp-apps.md
      - mcp-server.md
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
