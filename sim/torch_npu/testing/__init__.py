"""Helpers for the tests of extensions."""
