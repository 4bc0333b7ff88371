"""The installed fonts, and text shaped with them."""
