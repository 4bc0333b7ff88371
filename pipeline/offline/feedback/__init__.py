"""Feedback with a small model: rules read the usual wordings, and the model picks among verbs."""
