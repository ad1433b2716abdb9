"""The adapter for causal language models, through Hugging Face's `transformers`."""
