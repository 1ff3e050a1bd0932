"""The language server. It speaks the protocol, and a worker process does all the checking."""
