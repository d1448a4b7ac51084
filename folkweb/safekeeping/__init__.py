"""Keeping what is stored safe: upgrades, backups and restoring."""
