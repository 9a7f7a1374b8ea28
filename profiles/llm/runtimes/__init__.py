"""One module for each backend. A trial imports only its own."""
