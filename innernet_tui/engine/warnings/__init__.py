"""What a merge would break, and what is broken in a memory already.

Neither side of a merge is blamed for what was wrong before the fork: that is for `check` with no branch.
"""
