"""The feed: what to show a person here and now. `answer.feed` is the way in."""
