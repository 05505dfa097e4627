"""For tools that look for a setup.py; pyproject.toml holds the settings."""

from setuptools import setup

setup()
