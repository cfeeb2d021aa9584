"""The only code that uses private names of Textual and Rich."""
