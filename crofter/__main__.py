from crofter.cli import main

main()
