"""Which passage of the requirements each part of a diagram rests on. No model is asked."""
