"""How alike venues are: by who goes there, and by what they are like."""
