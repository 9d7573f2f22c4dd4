"""Letting phones reach this computer."""
