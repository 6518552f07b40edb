"""The local page. Its routes are internal: only `heapbase serve` and the page itself are public."""
