"""From a class, use case, activity or state diagram to a placed scene."""
