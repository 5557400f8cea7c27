"""Reads a Unity project that is saved as text. All of it is in Unity's own axes."""
