"""Translating a user's own files: reuse, checks, and documents that go back as they came."""
