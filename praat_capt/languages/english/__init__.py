"""What is particular to English. `languages.English` is the way in."""
