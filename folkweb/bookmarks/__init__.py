"""The folksonomy: people's bookmarks and tags, how they are stored and how they are found."""
