"""The one virtual list: it fetches and draws only the rows that are in view."""
