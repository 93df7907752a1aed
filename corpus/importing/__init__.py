"""From a file to stored songs and reviews, and back.

Whoever receives a file reads it at once and keeps only the checked rows (`submitting`). A job writes them in short
transactions, hidden until the last (`storing`). Whatever a stopped or undone import left is removed (`undoing`).
"""
