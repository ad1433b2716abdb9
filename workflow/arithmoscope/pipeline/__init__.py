"""The jobs behind the rules: what each is made from, whether it is stale, and how it runs."""
