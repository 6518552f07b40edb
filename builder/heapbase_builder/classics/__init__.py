"""Tables of the classic games that the task format cannot express: heaps that split, and Chomp."""
