from tipsmith.cli import main

main()
