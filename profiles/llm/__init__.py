"""The llm profile: text generation with one model on several runtimes, measured in pairs."""
