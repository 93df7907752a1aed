"""The numeric side of search by impression. Nothing here needs Django."""
