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
  - Manual:
      - starting.md
      - apps.md
      - flask.md
      - fastapi.md
      - django.md
      - editing.md
      - hosts.md
      - catalogue.md
      - defining.md
      - samples.md
      - rendering.md
      - lifecycle.md
      - streams.md
      - tools.md
      - resources.md
      - site.md
      - checking.md
      - routing.md
      - testing.md
      - reviewing.md
      - speed.md
