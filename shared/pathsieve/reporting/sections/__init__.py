"""The sections that belong to no one tool."""
