"""The formula put to real models: traces from a file, a language model, and the chapter's claims."""
