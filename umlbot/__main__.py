from umlbot.cli.commands import main

main()
