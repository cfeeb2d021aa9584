"""Lists with their selection shown beside them, as on the home screen."""
