"""From raw text to sentences, words, subwords and windows, always as offsets into the untouched input."""
