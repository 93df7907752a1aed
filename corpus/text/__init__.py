"""Plain-text work on reviews: cleaning, language, words and clauses. Nothing here needs Django or a model."""
