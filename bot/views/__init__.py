"""What the bot's posts look like."""
