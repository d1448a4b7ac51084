from folkweb.cli import main

main()
