"""Where conversations live between turns."""
