"""A whole gallery: components with their samples, manifests and previews."""
