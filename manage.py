"""Django's entry point; `bin/folkweb` runs it in the project's environment."""

from folkweb.cli import main

if __name__ == "__main__":
    main()
