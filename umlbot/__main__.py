from umlbot.cli import main

main()
