"""Signing in through the OpenID Connect provider that a team already has."""
