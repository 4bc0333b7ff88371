"""Two engines that use nothing but the public entry point, as examples of it."""
