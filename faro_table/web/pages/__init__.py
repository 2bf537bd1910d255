"""The pages, each with the routes that only its own script calls."""
