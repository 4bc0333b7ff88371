"""Mind maps, hierarchies and organisation charts."""
