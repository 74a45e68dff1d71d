from xl_kmeans.cli.commands import main

main()
