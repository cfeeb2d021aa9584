"""Review as a loop: comments, read marks and the inbox."""
