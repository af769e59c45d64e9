"""The widgets and screens. Importing any of these starts Kivy."""
