"""The Lesson's steps."""
