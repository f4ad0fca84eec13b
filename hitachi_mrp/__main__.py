from hitachi_mrp.cli.main import main

main()
