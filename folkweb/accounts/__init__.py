"""Who may use the site, and how they sign in."""
