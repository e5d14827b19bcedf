"""All that knows Dash or Plotly.

Installed as `rootunroot.components`, so modules here import one another relatively and keep no
global state.
"""

from .application import create_app
from .config import Config, Preload

__all__ = ["Config", "Preload", "create_app"]
