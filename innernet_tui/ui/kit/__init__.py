"""The toolkit that screens are built from. It never imports a screen."""
