"""The network of the paper's Figure 3, a module a box, with its decoding, precision and files."""
