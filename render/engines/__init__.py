"""Other people's renderers: diagram source in, a cleaned picture out."""
