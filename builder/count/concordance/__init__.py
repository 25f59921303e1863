"""With --examples, this stage keeps the text or a sample of it, with an index of every row's uses."""
