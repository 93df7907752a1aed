#!/usr/bin/env python3
from tipsmith.cli import main

if __name__ == "__main__":
    main()
