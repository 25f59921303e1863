"""Mail: mailboxes, the parts of a message, and what its writer quotes."""
