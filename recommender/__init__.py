"""Tag suggestions, and the monitor that keeps them accurate."""
