"""From counts to a density: root, smooth, unroot."""
