"""Opens previews in Chromium and photographs them. No other package imports Playwright."""
