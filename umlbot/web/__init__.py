"""The one HTTP listener: the messengers' routes, health, metrics and the admin console."""
