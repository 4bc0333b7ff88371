"""What the service, the console and `doctor` share: logs, checks and connections."""
