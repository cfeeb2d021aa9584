"""What surrounds the content on every screen: frames, the header, the footer and their styled lines."""
